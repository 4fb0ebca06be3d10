/** What would close each open obligation. */
import type { Core, ObligationRow } from "../../contract/pack.js";
import type { SettingsLayer } from "../../contract/settings.js";
import { unknownCallsOn } from "../render/common/unknown-calls.js";

export interface Remedy {
  advice: string;
  /** To be added to the configuration, once a person has checked it. */
  settings: SettingsLayer;
}

export function remedyFor(obligation: ObligationRow, core: Core): Remedy | null {
  const { kind, state, path, cause, evidence } = obligation;
  if (state === "met" || state === "not-applicable") return null;
  const advise = (advice: string, settings: SettingsLayer = {}): Remedy => ({ advice, settings });
  const unknownCalls = unknownCallsOn(obligation, core);
  const unit = path.at(-1);
  if (cause?.is === "unread-file" || unknownCalls.some(({ reason }) => reason === "skipped-file"))
    return advise("Mend that file.");
  if (unknownCalls.length > 0) {
    const hint = unknownCalls.some(({ candidates }) => candidates.length > 0)
      ? "Keep the candidates that it really reaches."
      : "Leave `to` empty if it reaches no code of the project.";
    return advise(`Declare the call's targets. ${hint}`, {
      declarations: unknownCalls.map(({ from, call, candidates }) => ({ from, call, to: candidates })),
    });
  }
  if (cause?.is === "unruled-write" && unit)
    return advise("If the call writes nothing durable, declare it with no target.", {
      declarations: [{ from: unit, call: cause.subject, to: [] }],
    });
  if (cause?.is === "unruled-call")
    return advise(
      "Say what the library's call does. If it writes nothing durable and runs no program, it is harmless.",
      {
        libraries: [{ call: cause.subject, role: null, service: null, harmless: true }],
      },
    );
  if (cause?.is === "handed-code")
    return advise("If the dependency runs it, make it an entry beside the others.", {
      entries: [...primaryNames(core), cause.subject],
    });
  if (cause?.is === "declared-write")
    return advise(
      "No setting closes this: the write is declared, and only one that a rule proves meets the obligation.",
    );
  if (cause?.is === "outside-core")
    return advise("Pin it, which lets its file into the core.", { pins: [{ unit: cause.subject, role: null }] });
  if (cause?.is === "long-path")
    return advise("Make it, or a function on the way to it, an entry beside the others.", {
      entries: [...primaryNames(core), cause.subject],
    });
  switch (kind) {
    case "entry":
      return advise("Name the function, file or script by which the program starts.", {
        entries: ["path/to/file.py::main"],
      });
    case "ownership":
      return advise(
        state === "unmet"
          ? "Release it, in `with` or `finally`."
          : "Release it where an entry reaches, and not only on an error. No setting can stand in for that.",
      );
    case "process":
      return advise("Name the application or the file in the command itself, or leave its file out with `exclude`.");
    case "pinned":
      return advise("Pin a unit whose own code proves that role, or pin this one with no role.");
    case "failure":
      return advise("Close the orchestration of the same entry.");
    default:
      return evidence.length > 0 && unit
        ? advise("Declare the call that leads there, or make the unit an entry beside the others.", {
            entries: [...primaryNames(core), unit],
          })
        : advise("No setting closes this: it runs with no call that names it.");
  }
}

/** `entries` replaces kpack's own choice, so a list that adds one must repeat the others. */
function primaryNames({ entries, policy }: Core): string[] {
  const configured = policy.settings.entries;
  return configured.length > 0 ? configured : entries.filter(({ primary }) => primary).map(({ unit }) => unit);
}
