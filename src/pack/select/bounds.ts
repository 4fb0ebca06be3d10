import { append, sum } from "../../contract/collections.js";
import { LANE_OF_PURPOSE, type Lane, type Purpose } from "../../contract/vocabulary.js";
import { liesInside } from "./body-cost.js";
import { outranks, placeRequired } from "./lanes.js";
import type { Alternatives, BodyCharge, Need } from "./needs.js";

/** Amounts by the unit or body that incurs them. However often a key is charged, it is paid once. */
type Charges = [key: string, amount: number][];

/**
 * Lower bounds on what every completion of a partial choice uses; exact when no requirement is open.
 *
 * What the chosen needs use now is no such bound, because a later need can move a unit to another lane or
 * select a body around another. So only what no open option can undo is counted.
 */
export class Bounds {
  private readonly chosenPurpose: Map<string, Purpose>;
  private readonly openPurposes = new Map<string, Purpose[]>();
  private readonly possibleBodies: Set<string>;

  constructor(
    private readonly chosen: readonly Need[],
    private readonly open: readonly Alternatives[],
    private readonly held: readonly BodyCharge[],
  ) {
    const openNeeds = open.flatMap(({ options }) => options.flat());
    this.chosenPurpose = new Map(placeRequired(chosen).map(({ unit, purpose }) => [unit, purpose]));
    for (const { unit, purpose } of openNeeds) append(this.openPurposes, unit, purpose);
    this.possibleBodies = new Set(
      [...held, ...[...chosen, ...openNeeds].flatMap(({ bodies }) => bodies)].map(({ id }) => id),
    );
  }

  /** The fewest blocks in these lanes together. */
  blocksIn(lanes: readonly Lane[]): number {
    return this.least((need) =>
      this.finalPurposes(need).every((purpose) => lanes.includes(LANE_OF_PURPOSE[purpose])) ? [[need.unit, 1]] : [],
    );
  }

  bodyBytes(): number {
    const charges = (bodies: readonly BodyCharge[]): Charges =>
      bodies.filter((body) => !liesInside(body, this.possibleBodies)).map(({ id, bytes }) => [id, bytes]);
    return this.least(({ bodies }) => charges(bodies), new Map(charges(this.held)));
  }

  /** The purposes for which the unit may end up placed, if this need is among those chosen. */
  private finalPurposes({ unit, purpose }: Need): Purpose[] {
    const chosen = this.chosenPurpose.get(unit);
    const held = chosen && outranks(chosen, purpose) ? chosen : purpose;
    return [held, ...(this.openPurposes.get(unit) ?? []).filter((other) => outranks(other, held))];
  }

  /** Each open requirement adds its cheapest option, less whatever an earlier one might already have paid for. */
  private least(chargesOf: (need: Need) => Charges, prepaid = new Map<string, number>()): number {
    const paid = new Set(prepaid.keys());
    let total = sum(prepaid.values(), (amount) => amount);
    for (const options of [[this.chosen], ...this.open.map((requirement) => requirement.options)]) {
      const bills = options.map((needs) => new Map(needs.flatMap(chargesOf)));
      total += Math.min(...bills.map((bill) => sum(bill, ([key, amount]) => (paid.has(key) ? 0 : amount))));
      for (const bill of bills) for (const key of bill.keys()) paid.add(key);
    }
    return total;
  }
}
