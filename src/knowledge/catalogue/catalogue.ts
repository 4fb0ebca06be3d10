import type { Area, Catalogue, Mention, Neighbour, Passage, UnknownCall } from "../../contract/catalogue.js";
import { append, getOrCreate, groupBy, present } from "../../contract/collections.js";
import { MODULE_NAME, unitId } from "../../contract/ids.js";
import type { Evidence } from "../../contract/knowledge.js";
import type { Definition, SourceFile } from "../../python/link/source-file.js";
import { maskedLines } from "../../python/text/listing.js";
import { isTestPath } from "../areas.js";
import { unitOf } from "../bodies.js";
import type { ShownLink } from "../call-graph.js";
import { Case, type Context, couldHideCode } from "../duties/case.js";
import { calleeText } from "../unit-code.js";
import { Mentions } from "./mentions.js";
import { testsCalling } from "./tests.js";

export class PythonCatalogue implements Catalogue {
  readonly areas = new Map<string, Area>();
  private readonly testFiles: SourceFile[];
  private readonly places: Mentions;
  private readonly linksTo = new Map<Definition, ShownLink[]>();
  private readonly linksFrom = new Map<Definition, ShownLink[]>();
  private readonly listings = new Map<SourceFile, string[]>();
  private readonly foundTests = new Map<string, Neighbour[]>();

  constructor(private readonly context: Omit<Context, "sealed" | "ranking">) {
    const { project } = context;
    const { files } = project.program;
    for (const { path, module } of files)
      this.areas.set(path, project.mayEnterCore(module) ? "product" : isTestPath(path) ? "test" : "side");
    this.testFiles = files.filter(({ path }) => this.areas.get(path) === "test");
    this.places = new Mentions(project.program);
    for (const link of project.graph.links) {
      append(this.linksFrom, link.from, link);
      for (const to of [link.to, ...link.overrides]) append(this.linksTo, to, link);
    }
  }

  passages(path: string): Passage[] {
    const { file } = this.definition(unitId(path, MODULE_NAME));
    const statements = groupBy(file.facts.statements, ({ scope }) => scope);
    return file.definitions.map(({ id, index: own, scope, inner }) => {
      const starts = [scope.start, ...inner.map((each) => each.scope.end)];
      const text = starts.map((start, index) => file.text.slice(start, inner[index]?.scope.start ?? scope.end));
      return { unit: id, kind: scope.kind, text: text.join("\n"), statements: statements.get(own)?.length ?? 0 };
    });
  }

  mentions(text: string): Mention[] {
    return this.places.in(text);
  }

  callers(unit: string): Neighbour[] {
    return (this.linksTo.get(this.definition(unit)) ?? []).map((link) => neighbour(link.from, link));
  }

  callees(unit: string): Neighbour[] {
    const links = this.linksFrom.get(this.definition(unit)) ?? [];
    return links.map((link) => neighbour(link.to, link)).sort((a, b) => a.line - b.line);
  }

  unknownCalls(unit: string): UnknownCall[] {
    const sites = this.context.project.graph.unknownSites(this.definition(unit));
    return sites.filter(couldHideCode).flatMap((site) => {
      if (site.verdict.is !== "unknown") return [];
      const { reason, candidates } = site.verdict;
      const line = site.file.lineAt(site.call.at);
      return [{ call: calleeText(site), line, reason, candidates: candidates.map(({ id }) => id) }];
    });
  }

  tests(unit: string): Neighbour[] {
    const { names } = this.context.project.program;
    return getOrCreate(this.foundTests, unit, () => testsCalling(this.definition(unit), this.testFiles, names));
  }

  listing(unit: string): string[] {
    const definition = this.definition(unit);
    const { startLine, endLine } = unitOf(definition);
    return getOrCreate(this.listings, definition.file, () => maskedLines(definition.file.text)).slice(
      startLine - 1,
      endLine,
    );
  }

  ownership(unit: string): Evidence {
    const argued = new Case(this.context);
    argued.include(this.definition(unit));
    return argued.close();
  }

  private definition(id: string): Definition {
    return present(this.context.project.program.definition(id), `unit ${id}`);
  }
}

function neighbour(other: Definition, { kind, level, home, file, at }: ShownLink): Neighbour {
  return { unit: other.id, kind, level, writtenIn: home.id, line: file.lineAt(at) };
}
