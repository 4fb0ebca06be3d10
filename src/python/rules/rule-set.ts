/** Applies several rules to a unit. Most are about a few foreign names, and are tried only where one is called. */

import { put } from "../../contract/collections.js";
import type { UnitCode } from "../graph/unit-code.js";
import { MINOR, type Proof, type RoleRule } from "./rule.js";

const LAMBDA_REACH = 200;

export class RuleSet {
  private readonly general: readonly RoleRule[];
  private readonly byName = new Map<string, RoleRule[]>();

  constructor(private readonly rules: readonly RoleRule[]) {
    this.general = rules.filter(({ concerns }) => !concerns);
  }

  apply(code: UnitCode): Proof[] {
    const proofs: Proof[] = [];
    for (const { id, role, find } of this.rulesFor(code))
      for (const finding of find(code))
        if (!finding.site || !code.isDead(finding.site.call.statement))
          proofs.push(deferred({ role, rule: id, ...finding }, code));
    return proofs;
  }

  private rulesFor({ foreignSites }: UnitCode): readonly RoleRule[] {
    const concerned: RoleRule[] = [];
    for (const { verdict } of foreignSites)
      for (const name of verdict.is === "foreign" ? verdict.names : [])
        for (const rule of this.byName.get(name) ?? this.concernedWith(name))
          if (!concerned.includes(rule)) concerned.push(rule);
    return concerned.length === 0
      ? this.general
      : this.rules.filter((rule) => !rule.concerns || concerned.includes(rule));
  }

  private concernedWith(name: string): RoleRule[] {
    return put(
      this.byName,
      name,
      this.rules.filter(({ concerns }) => concerns?.(name)),
    );
  }
}

/** A call in a lambda counts to the function around it, but does not run when that does. */
export function deferred(proof: Proof, code: UnitCode): Proof {
  const call = proof.site?.call;
  const before = call
    ? code.file.text.slice(Math.max(code.statement(call.statement).start, call.start - LAMBDA_REACH), call.start)
    : "";
  return /\blambda\b[^:]*:[^,)]*$/.test(before)
    ? { ...proof, says: `has a lambda that ${proof.says}`, weight: Math.min(proof.weight, MINOR) }
    : proof;
}
