import { receiverText } from "../../graph/unit-code.js";
import { callRule, NOTABLE } from "../../rules/rule.js";

/** Attaches an extension that was made without an application, as a factory does. */
export const flaskExtensions = callRule("flask-extensions", "assembly", [
  {
    names: /^(flask|quart)_\w+\.(\w+\.)*\w+\(\)\.init_app$/,
    weight: NOTABLE,
    says: (site) => `sets up the extension ${receiverText(site)}`,
  },
]);
