import { accepts } from "../../contract/evidence.js";
import { shortName } from "../../contract/ids.js";
import { bestFirst } from "../../contract/order.js";
import type { Pin } from "../../contract/settings.js";
import { couldHideCode } from "../../model/calls.js";
import type { Unit } from "../../model/units.js";
import { type Context, describeDoubt, EvidenceBuilder, type Requirement } from "./evidence-builder.js";

/** A pinned unit's body, and proof of the role that was asked for. */
export function pinnedRequirement({ unit: id, role }: Pin, unit: Unit, context: Context): Requirement {
  const builder = new EvidenceBuilder(context);
  const claim = { kind: "pinned", subject: role ? `${id}@${role}` : id, path: [unit] } as const;
  const inRole = context.roles.of(unit).filter((finding) => finding.role === role);
  const [finding] = bestFirst(
    inRole.filter(({ level }) => accepts("pinned", level)),
    ({ weight }) => weight,
  );
  const opening = context.roles.openingStatement(unit);
  const doubt = context.graph.unknownSites(unit).find(couldHideCode);
  const name = shortName(unit.id);
  if (opening < 0) builder.claim({ ...claim, state: "unmet", note: `${name} is empty` });
  else if (finding)
    builder.claim({
      ...claim,
      state: "met",
      evidence: builder.citeFinding(unit, "evidence", finding),
      note: `${name} ${context.phraseOf(finding.effect)}`,
    });
  else {
    const evidence = [builder.cite(unit, "evidence", opening)];
    const lacks = `${name} ${inRole.length > 0 ? "has only declared evidence" : "shows no finding"} of the role ${role}`;
    if (role === null) builder.claim({ ...claim, state: "met", evidence, note: `${name} is pinned` });
    else if (!doubt) builder.claim({ ...claim, state: "unmet", evidence, note: lacks });
    else
      builder.claim({
        ...claim,
        state: "unknown",
        evidence,
        steps: [builder.citeUnknown(doubt, "evidence")],
        note: `${lacks}, but ${describeDoubt(doubt)}`,
      });
  }
  return { id: `pin ${claim.subject}`, options: [builder.close()] };
}
