import { argumentText } from "../../graph/unit-code.js";
import { callRule, MINOR } from "../../rules/rule.js";

/** Ends the process with a code or message that is written as a failure. */
export const exits = callRule("exits", "failure", [
  {
    names: /^(sys\.exit|os\._exit|builtins\.(SystemExit|exit)|typer\.Exit|click\.exceptions\.Exit)$/,
    weight: MINOR,
    says: (site) => {
      const code = argumentText(site, 0, "code");
      return /^`([1-9-]|f?["'])/.test(code) ? `exits with ${code}` : null;
    },
  },
]);
