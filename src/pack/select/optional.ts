import type { BlockRow } from "../../contract/pack.js";
import { LANE_OF_PURPOSE, LANES, type Lane, type Purpose } from "../../contract/vocabulary.js";
import { bodyCost } from "./body-cost.js";
import { laneFaults, placeRequired } from "./lanes.js";
import type { BodyCharge, Need } from "./needs.js";

export interface Offer {
  unit: string;
  /** The purposes that the unit qualifies for, preferred first. */
  purposes: readonly Purpose[];
  bodies: readonly BodyCharge[];
}

/** The required blocks, then optional ones in the room that is left. Nothing placed is ever moved. */
export class Schedule {
  private placed: readonly BlockRow[];
  private bodies: readonly BodyCharge[];

  constructor(
    required: readonly Need[],
    private readonly bodyBytes: number,
    held: readonly BodyCharge[] = [],
  ) {
    this.placed = placeRequired(required);
    this.bodies = [...held, ...required.flatMap(({ bodies }) => bodies)];
  }

  get blocks(): readonly BlockRow[] {
    return this.placed;
  }

  get full(): boolean {
    return !LANES.some((lane) => this.hasRoom(lane));
  }

  has(unit: string): boolean {
    return this.placed.some((block) => block.unit === unit);
  }

  /**
   * Adds a unit that is not yet placed, under its first purpose whose lane has room, if the body budget holds
   * and `fits` accepts the blocks with it.
   */
  tryAdd(offer: Offer, fits: (blocks: readonly BlockRow[]) => boolean = () => true): boolean {
    if (this.has(offer.unit)) return false;
    const purpose = offer.purposes.find((candidate) => this.hasRoom(LANE_OF_PURPOSE[candidate]));
    if (!purpose) return false;

    // The offer may contain bodies that are already charged, so the whole set is costed again.
    const bodies = [...this.bodies, ...offer.bodies];
    const wider = [...this.placed, { unit: offer.unit, purpose, lane: LANE_OF_PURPOSE[purpose], required: false }];
    if (bodyCost(bodies) > this.bodyBytes || !fits(wider)) return false;
    this.placed = wider;
    this.bodies = bodies;
    return true;
  }

  private hasRoom(lane: Lane): boolean {
    return laneFaults([...this.placed, { lane, required: false }]).length === 0;
  }
}
