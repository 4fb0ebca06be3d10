import { put } from "../../contract/collections.js";
import type { Level, Role } from "../../contract/vocabulary.js";
import type { Site } from "../graph/judge.js";
import type { UnitCode } from "../graph/unit-code.js";

/** How much a finding says about the program. */
export const MINOR = 1;
export const NOTABLE = 2;
export const MAJOR = 3;

export interface Finding {
  /** The statements that prove it, the telling one first. */
  statements: number[];
  says: string;
  weight: number;
  level: Level;
  /** Further statements that are worth quoting with it. */
  highlights?: number[];
  /** The call that it is about. */
  site?: Site;
  /** Set when the call acquires something that must be given back. */
  acquires?: Closers;
}

export interface Proof extends Finding {
  role: Role;
  rule: string;
}

export interface Closers {
  /** Methods of the resource that release it. */
  methods: readonly string[];
  /** Functions that release the resource that they are given, such as `os.close`. */
  functions?: RegExp;
  /** Leaving a `with` block does not release it. */
  survivesWith?: boolean;
}

export interface RoleRule {
  id: string;
  role: Role;
  find(unit: UnitCode): Iterable<Finding>;
  /** Where it is given, the rule is only tried on units that call a foreign name which passes. */
  concerns?(name: string): boolean;
}

export interface CallCase {
  /** Tested against resolved names, never against the spelling at the call. */
  names: RegExp;
  weight: number;
  /** Null when this call, on a closer look, is not a match. */
  says: string | ((site: Site, unit: UnitCode, name: string) => string | null);
  acquires?: Closers;
}

/** A rule about calls that leave the project. The first case that matches a call wins. */
export function callRule(id: string, role: Role, cases: readonly CallCase[]): RoleRule {
  const casesByName = new Map<string, CallCase[]>();
  const matching = (name: string): CallCase[] =>
    casesByName.get(name) ??
    put(
      casesByName,
      name,
      cases.filter(({ names }) => names.test(name)),
    );
  const findAt = (site: Site, unit: UnitCode): Finding | null => {
    if (site.verdict.is !== "foreign") return null;
    for (const name of site.verdict.names) {
      for (const { says, weight, acquires } of matching(name)) {
        const said = typeof says === "string" ? says : says(site, unit, name);
        if (said !== null)
          return {
            statements: [site.call.statement],
            says: said,
            weight,
            level: site.verdict.level,
            site,
            ...(acquires && { acquires }),
          };
      }
    }
    return null;
  };
  const find = (unit: UnitCode): Finding[] => {
    const findings: Finding[] = [];
    for (const site of unit.foreignSites) {
      const finding = findAt(site, unit);
      if (finding) findings.push(finding);
    }
    return findings;
  };
  return { id, role, find, concerns: (name) => matching(name).length > 0 };
}

export function foreignName(site: Site | undefined, names: RegExp): string | undefined {
  if (site?.verdict.is === "foreign") for (const name of site.verdict.names) if (names.test(name)) return name;
  return undefined;
}

export function callsProject({ verdict }: Site): boolean {
  return (
    verdict.is === "function" ||
    verdict.is === "class" ||
    (verdict.is === "unknown" && verdict.candidates.length > 0 && verdict.traced)
  );
}

/**
 * Whether the program itself picks the target of this call while it runs. A method of something that was looked
 * up counts only when several could answer: `value.strip()` uses data, and dispatches nothing.
 */
export function isChosenAtRunTime({ verdict, file, call }: Site): boolean {
  if (verdict.is !== "unknown" || !["table-lookup", "computed-name", "imported-by-name"].includes(verdict.reason))
    return false;
  return file.expr(call.callee).is !== "attribute" || (verdict.traced && verdict.candidates.length > 1);
}

const LOGGING = /(^|\.)_?(log|logger|logging|warnings|LOG|LOGGER)\.\w+$|^(print|click\.s?echo)$/;

/** By spelling, which is enough to decide that a line is not worth its bytes. It proves nothing. */
export function onlyReports({ file, call }: Site): boolean {
  return LOGGING.test(file.text.slice(call.start, call.calleeEnd));
}
