import { append } from "../../contract/collections.js";
import { UnitTable } from "../../model/unit-table.js";
import type { Site } from "../graph/judge.js";
import type { Program } from "../graph/program.js";
import { REGISTRARS } from "../libraries/index.js";
import { isBuiltin } from "../link/known-names.js";
import type { Definition } from "../link/source-file.js";
import { Labels } from "./prefixes.js";
import { methodName, type Registration } from "./registrar.js";
import { foreignName } from "./rule.js";

const APPLICATION = /^(flask|quart|fastapi)\.(\w+\.)?(Flask|Quart|FastAPI)$/;
const PART = /^(flask|quart|fastapi)\.(\w+\.)?(Blueprint|APIRouter)$/;
const INCLUDES = /^(register_blueprint|include_router)$/;

export interface Registered extends Registration {
  rule: string;
  /** The unit that is quoted to show it: a decorator is shown with the function that it decorates. */
  home: Definition;
}

/** Everything that the project registers with a framework. */
export class Registrations {
  readonly all: Registered[] = [];
  private readonly byHome = new UnitTable<Registered[]>();
  private readonly byTarget = new UnitTable<Registered[]>();
  private readonly holders = new Set<Definition>();

  constructor(program: Program) {
    const sites = program.linked.flatMap((file) => program.sitesOfFile(file));
    const found: (Registration & { rule: string })[] = [];
    for (const site of sites.filter(mayRegister))
      for (const { id, find } of REGISTRARS) for (const each of find(site, program)) found.push({ ...each, rule: id });
    const labels = new Labels(found);
    const loose = looseTables(sites, found);
    for (const each of found.filter(({ table }) => !table || !loose.has(table.key))) {
      const registered = { ...each, label: labels.of(each), home: homeOf(each) };
      this.all.push(registered);
      if (each.kind !== "hook" && each.says === undefined) this.holders.add(each.from);
      append(this.byHome, registered.home, registered);
      append(this.byTarget, each.to, registered);
    }
  }

  areHeldBy(unit: Definition): boolean {
    return this.holders.has(unit);
  }

  involve(unit: Definition): boolean {
    return (this.byHome.get(unit) ?? this.byTarget.get(unit)) !== undefined;
  }

  shownIn(unit: Definition): readonly Registered[] {
    return this.byHome.get(unit) ?? [];
  }

  of(unit: Definition): readonly Registered[] {
    return this.byTarget.get(unit) ?? [];
  }
}

function mayRegister({ verdict }: Site): boolean {
  return verdict.is === "unknown" || (verdict.is === "foreign" && !verdict.names.every(isBuiltin));
}

function homeOf({ from, to, site: { file, call, from: writer } }: Registration): Definition {
  if (call.decorates >= 0) return to;
  const heading = [from.scope.header, ...from.scope.decorators.map((index) => from.file.facts.calls[index]?.statement)];
  return from.file === file && heading.includes(call.statement) ? from : writer;
}

/** The blueprints and routers that an application never takes in. One inclusion that is not understood spares all. */
function looseTables(sites: readonly Site[], found: readonly Registration[]): Set<object> {
  const parts = sites.filter((site) => foreignName(site, PART));
  if (parts.length === 0 || !sites.some((site) => foreignName(site, APPLICATION))) return new Set();
  const joining = found.filter(({ joins }) => joins);
  const isUnderstood = (site: Site): boolean =>
    !INCLUDES.test(methodName(site)) || joining.some((each) => each.site === site);
  const loose = sites.every(isUnderstood)
    ? parts.filter(({ call }) => !joining.some(({ joins }) => joins?.key === call))
    : [];
  return new Set(loose.map(({ call }) => call));
}
