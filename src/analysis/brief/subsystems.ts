/** Where flows start in code that no route, command or task tells of. It only ranks. */

import { groupBy } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import { folderOf } from "../../contract/paths.js";
import type { Unit } from "../../model/units.js";
import { isFunction } from "../../model/units.js";
import type { Analysed } from "./analysed.js";
import type { FlowSteps } from "./flow-steps.js";

const MOST_FOLDERS = 8;
const MOST_DRIVERS = 4;

export class Subsystems {
  readonly isLibrary: boolean;
  /** The callables through which a server hands requests in. */
  private readonly gateways: Unit[];
  private readonly gatewayFolders: Set<string>;

  constructor(
    private readonly analysis: Analysed,
    private readonly steps: FlowSteps,
  ) {
    const dispatching = analysis.roles.withRoles(["dispatch"]);
    this.isLibrary = analysis.entries.primary.some(({ form }) => form === "public-api");
    const gateways = analysis.project.product
      .flatMap(({ definitions }) => definitions)
      .filter((unit) => unit.naming === "call" && dispatching(unit).some(({ effect }) => effect.kind === "gateway"));
    // One that hands on to another is middleware.
    this.gateways = gateways.filter(
      (unit) => !steps.moves(unit).some(({ to }) => to !== unit && gateways.includes(to)),
    );
    this.gatewayFolders = new Set(this.isLibrary ? this.gateways.map(({ file }) => folderOf(file.path)) : []);
  }

  isNearGateway({ file }: Unit): boolean {
    return this.gatewayFolders.has(folderOf(file.path));
  }

  /** What takes a server's requests, and what drives each large folder. */
  starts(worthFrom: (unit: Unit) => number, reachedFrom: (unit: Unit) => Unit[]): { serving: Unit[]; driving: Unit[] } {
    const { ranking } = this.analysis;
    if (!this.isLibrary && this.steps.starts.some(({ kind }) => kind !== "entry")) return { serving: [], driving: [] };
    const [gateway] = bestFirst(this.gateways, worthFrom);
    const drivers = bestFirst(ranking.shortlisted, (unit) => ranking.driveOf(unit) * ranking.meritOf(unit));
    const byFolder = [...groupBy(drivers, ({ file }) => folderOf(file.path)).values()];
    // A chain of middleware is put together at run time, so the way in does not lead to the methods behind it.
    const reached = new Set(gateway && this.isLibrary ? reachedFrom(gateway) : []);
    const handlers = new Set(
      [...reached].filter((unit) => unit.kind === "method" && this.isNearGateway(unit)).map(({ parent }) => parent),
    );
    const behind = [...handlers]
      .flatMap((type) => type?.inner ?? [])
      .filter((unit) => isFunction(unit) && unit.naming !== "initializer" && !reached.has(unit));
    const serving = [...(gateway ? [gateway] : []), ...bestFirst(behind, worthFrom).slice(0, 2)];
    const firsts = byFolder.flatMap((units) => units.slice(0, 1));
    return { serving, driving: [...firsts.slice(0, MOST_FOLDERS), ...drivers.slice(0, MOST_DRIVERS)] };
  }
}
