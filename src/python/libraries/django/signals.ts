import { NONE } from "../../facts/model.js";
import type { Site } from "../../graph/judge.js";
import { argumentText, receiverText } from "../../graph/unit-code.js";
import { argumentOf } from "../../rules/arguments.js";
import { decorated, decoratorCall, handed, type Registrar } from "../../rules/registrar.js";
import { foreignName } from "../../rules/rule.js";

const CONNECT = /^django\.([\w.]*\.signals\.\w+|contrib\.auth\.user_\w+|dispatch\.(dispatcher\.)?Signal\(\))\.connect$/;

/** Connects a function to a signal, by `@receiver` or by `connect`. */
export const djangoSignals: Registrar = {
  id: "django-signal",
  find(site, program) {
    const call = decoratorCall(site, program);
    if (foreignName(site, /^django\.dispatch\.(dispatcher\.)?receiver\(\)$/))
      return decorated(site, program, "hook", labelOf(argumentText(call, 0, "signal"), call));
    return foreignName(site, CONNECT)
      ? handed(site, argumentOf(site, 0, "receiver"), program, "hook", labelOf(receiverText(site), site))
      : [];
  },
};

function labelOf(signal: string, site: Site): string {
  const hasSender = argumentOf(site, NONE, "sender") !== undefined;
  return `runs on the signal ${signal}${hasSender ? ` of ${argumentText(site, site.call.args.length, "sender")}` : ""}`;
}
