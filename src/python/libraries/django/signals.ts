import type { Effect } from "../../../model/effects.js";
import { NONE } from "../../facts/model.js";
import { argumentOf, argumentText, receiverText } from "../../graph/arguments.js";
import { foreignName, type Site } from "../../graph/sites.js";
import { decorated, decoratorCall, handed, hook, type Registrar } from "../../rules/registrar.js";

const CONNECT = /^django\.([\w.]*\.signals\.\w+|contrib\.auth\.user_\w+|dispatch\.(dispatcher\.)?Signal\(\))\.connect$/;

/** Connects a function to a signal, by `@receiver` or by `connect`. */
export const djangoSignals: Registrar = {
  id: "django-signal",
  find(site, program) {
    const call = decoratorCall(site, program);
    if (foreignName(site, /^django\.dispatch\.(dispatcher\.)?receiver\(\)$/))
      return decorated(site, program, onSignal(argumentText(call, 0, "signal"), call));
    return foreignName(site, CONNECT)
      ? handed(site, argumentOf(site, 0, "receiver"), program, onSignal(receiverText(site), site))
      : [];
  },
};

function onSignal(target: string, site: Site): () => Effect {
  const hasSender = argumentOf(site, NONE, "sender") !== undefined;
  return hook("signal", {
    target,
    detail: hasSender ? argumentText(site, site.call.args.length, "sender") : undefined,
  });
}
