import type { Effect } from "../../model/effects.js";
import { argumentText } from "../graph/arguments.js";
import type { Site } from "../graph/sites.js";

/** For a call whose first argument is a status or a class of exceptions. */
export function errorHandler(site: Site): () => Effect {
  return () => ({ kind: "fail", action: "request", target: argumentText(site, 0) });
}
