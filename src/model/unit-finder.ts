import type { Diagnostic } from "../contract/diagnostic.js";
import { MODULE_NAME, nameOf, pathOf, unitId } from "../contract/ids.js";
import { closestMatches } from "../contract/suggest.js";
import type { Program } from "../python/graph/program.js";
import type { Definition } from "../python/link/source-file.js";

const MOST_SUGGESTIONS = 3;

/** Finds the units that settings and manifests name, and keeps the account of those that are not there. */
export class UnitFinder {
  readonly mistakes: Diagnostic[] = [];
  readonly faults: Diagnostic[] = [];

  constructor(private readonly program: Program) {}

  /** `Child.run` gives the body that Child inherits, when it has none of its own. */
  find(id: string): Definition | undefined {
    const { hierarchy } = this.program;
    const [, className, method] = /^(.+)\.([^.]+)$/.exec(nameOf(id)) ?? [];
    const own = this.program.definition(id);
    const type = className === undefined ? undefined : this.program.definition(unitId(pathOf(id), className));
    if (own || type?.scope.kind !== "class" || method === undefined) return own;
    return hierarchy.method(hierarchy.of(type), method) ?? undefined;
  }

  require(id: string, usedAs: string): Definition | undefined {
    const found = this.find(id);
    if (found || this.failIfSkipped(pathOf(id), `${usedAs}, ${id}`)) return found;
    this.mistakes.push(this.noSuchUnit(id, `${usedAs}, ${id},`));
    return undefined;
  }

  /** By its id, by a name that only one unit has, or by `path:line`. */
  lookUp(written: string): Definition | Diagnostic {
    const [, path, line] = /^(.*[^:]):(\d+)$/.exec(written) ?? [];

    const module = this.program.definition(unitId(path ?? written, MODULE_NAME));
    const lines = module?.file.lineAt(Math.max(0, module.file.text.length - 1)) ?? 0;
    if (module && (Number(line) < 1 || Number(line) > lines))
      return { code: "no-such-unit", message: `${path} has no line ${line}; its last is ${lines}` };
    const [near] =
      path && !module
        ? closestMatches(
            path,
            this.program.files.map((file) => file.path),
            1,
          )
        : [];
    if (near)
      return {
        code: "no-such-unit",
        message: `${path} is not a file of this project`,
        help: `did you mean ${near}:${line}?`,
      };
    const around = module?.file.definitions.findLast(({ file, scope }) => {
      return (
        scope.kind === "module" ||
        (file.lineAt(scope.start) <= Number(line) && Number(line) <= file.lineAt(scope.end - 1))
      );
    });
    const named = written.includes("::") ? [] : this.named(written);
    const found =
      this.find(written) ?? around ?? (named.length === 1 ? this.program.definition(named[0] ?? "") : undefined);
    if (found || named.length === 0) return found ?? this.noSuchUnit(written, written);
    const shown = named.slice(0, MOST_SUGGESTIONS).join(", ");
    return {
      code: "ambiguous-unit",
      message: `${named.length} units are called ${written}`,
      help: `name one in full, such as ${shown}`,
    };
  }

  private named(name: string): string[] {
    return this.program.units.map(({ id }) => id).filter((id) => nameOf(id) === name || id.endsWith(`.${name}`));
  }

  private noSuchUnit(id: string, subject: string): Diagnostic {
    const ids = this.program.units.map(({ id }) => id);
    const name = id.includes("::") ? nameOf(id) : id;
    const nearNames = closestMatches(name, ids.map(nameOf)).flatMap((near) => this.named(near));
    const near = id.includes("::") ? [...closestMatches(id, ids, 1), ...nearNames] : nearNames;
    const closest = [...new Set([...this.named(name), ...near])].slice(0, MOST_SUGGESTIONS);
    const form = "a unit is written as path/to/file.py::Class.method; `kpack graph --json` lists them";
    return {
      code: "no-such-unit",
      message: `${subject} is not a unit of this project`,
      help: closest.length > 0 ? `did you mean ${closest.join(" or ")}?` : form,
    };
  }

  failIfSkipped(path: string, holds: string): boolean {
    const skipped = this.program.skipped.find((file) => file.path === path);
    if (!skipped) return false;
    this.faults.push({
      code: "unreadable-source",
      message: `${path} holds ${holds}, but was skipped: ${skipped.reason}`,
      location: { path },
      help: "mend the file, or choose other entries and pins",
    });
    return true;
  }
}
