import { argumentOf, argumentText } from "../graph/arguments.js";
import type { Site } from "../graph/sites.js";

/** An argument as written. Where it is not given, the finding takes the phrase that needs none. */
export function optional(position: number, keyword: string): (site: Site) => string | undefined {
  return (site) =>
    (argumentOf(site, position, keyword) !== undefined &&
      argumentText(site, position < 0 ? site.call.args.length : position, keyword)) ||
    undefined;
}
