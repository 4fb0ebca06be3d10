/** Renderer 2 says a few things more briefly or more plainly than renderer 1, and the rest alike. */
import { MAX_QUOTED } from "../../../contract/text.js";
import type { Effect } from "../../../model/effects.js";
import { type Rewordings, reworded } from "../v1/phrases.js";

const REWORDINGS: Rewordings = {
  wire: { mount: "mounts {name}", callback: "passes {name} on as a callback" },
  "row-write": {
    save: "saves {target}",
    update: "updates {target}",
    delete: "deletes {target}",
    "insert-many": "inserts {target}",
    "update-many": "updates {target}",
    "delete-many": "deletes {target}",
  },
  "sql-write": { commit: "commits" },
};

export function phraseOf(effect: Effect): string {
  return reworded(withPlainTarget(effect), REWORDINGS);
}

/** A model tells more than the variable that holds its rows, and a host more than the start of an address. */
function withPlainTarget(effect: Effect): Effect {
  if (effect.kind === "row-write") return { ...effect, target: effect.name ?? effect.target };
  if (!("target" in effect) || effect.target === undefined) return effect;
  if (effect.kind !== "send" || effect.action !== "http") return { ...effect, target: byTokens(effect.target) };
  return { ...effect, target: /^\w?["']https?:\/\/([\w.-]+)["'/:]/.exec(effect.target)?.[1] };
}

function byTokens(code: string): string {
  return code.length <= MAX_QUOTED ? code : `${code.slice(0, MAX_QUOTED - 1).replace(/(?<=\W)\w+$/, "")}…`;
}
