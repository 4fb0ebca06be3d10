import { accepts } from "../../contract/evidence.js";
import { shortName } from "../../contract/ids.js";
import type { Pin } from "../../contract/settings.js";
import { couldHideCode } from "../../model/calls.js";
import { strongest } from "../../model/findings.js";
import type { Unit } from "../../model/units.js";
import { type Context, describeDoubt, EvidenceBuilder, type Requirement } from "./evidence-builder.js";

/** A pinned unit's body, and proof of the role that was asked for. */
export function pinnedRequirement({ unit: id, role }: Pin, unit: Unit, context: Context): Requirement {
  const builder = new EvidenceBuilder(context);
  const claim = { kind: "pinned", subject: role ? `${id}@${role}` : id, path: [unit] } as const;
  const inRole = context.roles.of(unit).filter((finding) => finding.role === role);
  const finding = strongest(inRole.filter(({ level }) => accepts("pinned", level)));
  const opening = context.roles.openingStatement(unit);
  const doubt = context.graph.unknownSites(unit).find(couldHideCode);
  const name = shortName(unit.id);
  if (opening < 0) builder.claim({ ...claim, state: "unmet", note: `${name} is empty` });
  else if (finding) {
    const evidence = builder.citeFinding(unit, "evidence", finding);
    builder.claim({ ...claim, state: "met", evidence, note: `${name} ${context.phraseOf(finding.effect, unit)}` });
  } else {
    const evidence = [builder.cite(unit, "evidence", opening)];
    const lacks = `${name} ${inRole.length > 0 ? "has only declared evidence" : "shows no finding"} of the role ${role}`;
    if (role === null) builder.claim({ ...claim, state: "met", evidence, note: `${name} is pinned` });
    else if (!doubt) builder.claim({ ...claim, state: "unmet", evidence, note: lacks });
    else {
      const steps = [builder.citeUnknown(doubt, "evidence")];
      builder.claim({ ...claim, state: "unknown", evidence, steps, note: `${lacks}, but ${describeDoubt(doubt)}` });
    }
  }
  return { id: `pin ${claim.subject}`, options: [builder.close()] };
}
