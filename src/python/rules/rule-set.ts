/** Applies rules to a unit. A call rule is tried only where one of its names is called. */

import { append, put } from "../../contract/collections.js";
import type { Action } from "../../model/effects.js";
import type { Finding } from "../../model/findings.js";
import { argumentText, receiverText } from "../graph/arguments.js";
import type { Site } from "../graph/sites.js";
import type { PythonCode } from "../graph/unit-code.js";
import type { Releases } from "../resources/releases.js";
import type { CallRule, CodeRule, Match, Operand, Rule } from "./rule.js";

type Row = CallRule["rows"][number];

export class RuleSet {
  private readonly rules: Rule[] = [];
  private readonly codeRules: CodeRule[];
  private readonly rowsByName = new Map<string, [CallRule, Row][]>();

  /** Call rules with one id become one, in the place of the last. */
  constructor(
    rules: readonly Rule[],
    private readonly releases: Releases,
  ) {
    this.codeRules = rules.filter((rule) => "find" in rule);
    for (const rule of rules) {
      const earlier = "rows" in rule ? this.rules.findIndex((each) => "rows" in each && each.id === rule.id) : -1;
      const [same] = earlier < 0 ? [] : (this.rules.splice(earlier, 1) as CallRule[]);
      this.rules.push(same && "rows" in rule ? { ...rule, rows: [...same.rows, ...rule.rows] } : rule);
    }
  }

  /** In the order of the rules. */
  apply(code: PythonCode): Finding[] {
    const findings: Finding[] = [];
    const calls = this.matchCalls(code);
    for (const rule of calls ? this.rules : this.codeRules) {
      const matches = "rows" in rule ? calls?.get(rule) : rule.find(code, this.callsIn);
      if (matches)
        for (const match of matches)
          if (!match.site || !code.isDead(match.site.statement)) findings.push(this.findingOf(rule, match));
    }
    return findings;
  }

  private readonly callsIn = (code: PythonCode): Match[] => [...(this.matchCalls(code)?.values() ?? [])].flat();

  private matchCalls(code: PythonCode): Map<CallRule, Match[]> | undefined {
    let matches: Map<CallRule, Match[]> | undefined;
    for (const site of code.foreignSites) {
      for (const name of site.verdict.is === "foreign" ? site.verdict.names : []) {
        for (const [rule, row] of this.rowsByName.get(name) ?? put(this.rowsByName, name, this.rowsFor(name))) {
          const match = matches?.get(rule)?.at(-1)?.site === site ? null : matchRow(row, site, code);
          if (!match) continue;
          matches ??= new Map();
          append(matches, rule, match);
        }
      }
    }
    return matches;
  }

  private rowsFor(name: string): [CallRule, Row][] {
    return this.rules.flatMap((rule) =>
      "rows" in rule
        ? rule.rows.filter(({ names }) => names.test(name)).map((row): [CallRule, Row] => [rule, row])
        : [],
    );
  }

  private findingOf({ id, role }: Rule, match: Match): Finding {
    const { effect, weight, highlights, assembles, site, acquires } = match;
    const statements = match.statements ?? (site ? [site.statement] : []);
    const level = match.level ?? (site && site.verdict.is !== "unknown" ? site.verdict.level : "resolved");
    const fate = site && acquires && (() => this.releases.fateOf(site, acquires));
    return { role, rule: id, effect, statements, weight, level, highlights, site, assembles, fate };
  }
}

function matchRow(row: Row, site: Site, code: PythonCode): Match | null {
  if (row.when?.(site, code) === false) return null;
  const read = (operand: Operand | undefined): string | null | undefined => {
    if (operand === "receiver") return receiverText(site);
    return Array.isArray(operand) ? argumentText(site, ...operand) : operand?.(site, code);
  };
  const [target, detail] = [read(row.target), read(row.detail)];
  const name = typeof row.name === "string" ? row.name : read(row.name);
  if (target === null || detail === null || name === null) return null;
  const effect = { kind: row.kind, action: row.action, target, detail, name } as Action;
  return { effect, weight: row.weight, site, acquires: row.acquires };
}
