import type { Area, Catalogue, Mention, Neighbour, Passage, UnknownCall } from "../contract/catalogue.js";
import { getOrCreate, groupBy, present } from "../contract/collections.js";
import { MODULE_NAME, pathOf, unitId } from "../contract/ids.js";
import type { Evidence } from "../contract/knowledge.js";
import { isTestPath } from "../python/areas.js";
import type { Site } from "../python/graph/judge.js";
import { calleeText } from "../python/graph/unit-code.js";
import type { Definition, SourceFile } from "../python/link/source-file.js";
import { Mentions } from "../python/mentions.js";
import type { Survey } from "../python/project.js";
import { testsCalling } from "../python/test-calls.js";
import { maskedLines } from "../python/text/listing.js";
import { couldHideCode } from "./obligations/evidence-builder.js";
import { wholeLinesOf } from "./quoting/bodies.js";
import type { Account } from "./unit-cache.js";

export class PythonCatalogue implements Catalogue {
  readonly areas = new Map<string, Area>();
  private readonly testFiles: SourceFile[];
  private readonly places: Mentions;
  private readonly foundTests = new Map<string, Neighbour[]>();

  constructor(
    private readonly survey: Survey,
    private readonly account: () => Account,
    private readonly unknownSites: (unit: Definition) => readonly Site[],
  ) {
    const { files } = survey.program;
    for (const file of files)
      this.areas.set(file.path, survey.mayEnterCore({ file }) ? "product" : isTestPath(file.path) ? "test" : "side");
    this.testFiles = files.filter(({ path }) => this.areas.get(path) === "test");
    this.places = new Mentions(survey.program);
  }

  passages(path: string): Passage[] {
    const { file } = this.survey.definition(unitId(path, MODULE_NAME));
    const statements = groupBy(file.facts.statements, ({ scope }) => scope);
    return file.definitions.map(({ id, index, scope, inner }) => ({
      unit: id,
      kind: scope.kind,
      bounds: [scope.start, ...inner.flatMap((each) => [each.scope.start, each.scope.end]), scope.end],
      statements: statements.get(index)?.length ?? 0,
    }));
  }

  textOf({ unit, bounds }: Passage): string {
    const { text } = present(this.survey.program.file(pathOf(unit)), `file of ${unit}`);
    if (bounds.length === 2) return text.slice(bounds[0], bounds[1]);
    return bounds.flatMap((start, at) => (at % 2 === 0 ? [text.slice(start, bounds[at + 1])] : [])).join("\n");
  }

  mentions(text: string): Mention[] {
    return this.places.in(text);
  }

  callers(unit: string): Neighbour[] {
    return this.account().callers(this.survey.definition(unit));
  }

  callees(unit: string): Neighbour[] {
    return this.account().callees(this.survey.definition(unit));
  }

  unknownCalls(unit: string): UnknownCall[] {
    return this.unknownSites(this.survey.definition(unit))
      .filter(couldHideCode)
      .flatMap((site) => {
        if (site.verdict.is !== "unknown") return [];
        const { reason, candidates } = site.verdict;
        const line = site.file.lineAt(site.call.at);
        return [{ call: calleeText(site), line, reason, candidates: candidates.map(({ id }) => id) }];
      });
  }

  tests(unit: string): Neighbour[] {
    const { names } = this.survey.program;
    return getOrCreate(this.foundTests, unit, () => testsCalling(this.survey.definition(unit), this.testFiles, names));
  }

  listing(unit: string): string[] {
    const definition = this.survey.definition(unit);
    const { start, end } = wholeLinesOf(definition);
    return maskedLines(definition.file.text.slice(start, end));
  }

  ownership(unit: string): Evidence {
    return this.account().ownership(this.survey.definition(unit));
  }
}
