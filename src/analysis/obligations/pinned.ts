import { accepts } from "../../contract/evidence.js";
import { shortName } from "../../contract/ids.js";
import type { Duty } from "../../contract/knowledge.js";
import { bestFirst } from "../../contract/order.js";
import type { Pin } from "../../contract/settings.js";
import type { Definition } from "../../python/link/source-file.js";
import { openingStatement } from "../roles/roles.js";
import { Case, type Context, couldHideCode, describeDoubt } from "./evidence-builder.js";

/** A pinned unit's body, and proof of the role that was asked for. */
export function pinnedDuty({ unit: id, role }: Pin, unit: Definition, context: Context): Duty {
  const argued = new Case(context);
  const claim = { kind: "pinned", subject: role ? `${id}@${role}` : id, path: [unit] } as const;
  const inRole = context.proofs.of(unit).filter((proof) => proof.role === role);
  const [proof] = bestFirst(
    inRole.filter(({ level }) => accepts("pinned", level)),
    ({ weight }) => weight,
  );
  const opening = openingStatement(context.project.code.of(unit));
  const doubt = context.project.graph.unknownSites(unit).find(couldHideCode);
  const name = shortName(unit.id);
  if (opening < 0) argued.claim({ ...claim, state: "unmet", note: `${name} is empty` });
  else if (proof)
    argued.claim({
      ...claim,
      state: "met",
      evidence: argued.citeProof(unit, "evidence", proof),
      note: `${name} ${proof.says}`,
    });
  else {
    const evidence = [argued.cite(unit, "evidence", opening)];
    const lacks = `${name} ${inRole.length > 0 ? "has only declared evidence" : "shows no proof"} of the role ${role}`;
    if (role === null) argued.claim({ ...claim, state: "met", evidence, note: `${name} is pinned` });
    else if (!doubt) argued.claim({ ...claim, state: "unmet", evidence, note: lacks });
    else
      argued.claim({
        ...claim,
        state: "unknown",
        evidence,
        steps: [argued.citeUnknown(doubt, "evidence")],
        note: `${lacks}, but ${describeDoubt(doubt)}`,
      });
  }
  return { id: `pin ${claim.subject}`, options: [argued.close()] };
}
