import { groupBy } from "../../../contract/collections.js";
import type { Effect } from "../../../model/effects.js";
import { type Folded, isNone, optionsOf } from "../../constants/folded.js";
import { NONE } from "../../facts/model.js";
import { argumentOf, argumentText, receiverText } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import { decorated, decoratorCall, handed, hook, type Registered, type Registrar } from "../../rules/registrar.js";

const SIGNAL = String.raw`^django\.([\w.]*\.signals\.(\w+|ModelSignal\(\))|contrib\.auth\.user_\w+|dispatch\.(dispatcher\.)?Signal\(\))`;
const CONNECT = new RegExp(`${SIGNAL}\\.connect$`);
const SEND = new RegExp(`${SIGNAL}\\.a?send(_robust)?$`);
const RECEIVER = /^django\.dispatch\.(dispatcher\.)?receiver\(\)$/;

/** Connects a function to a signal, by `@receiver` or by `connect`. A `send` leads to those that are connected. */
export const djangoSignals: Registrar = {
  id: "django-signal",
  find: connected,
  *findAll({ calls, constants, program }) {
    const sends = calls(SEND);
    if (sends.length === 0) return;
    const connections = [...calls(RECEIVER), ...calls(CONNECT)].flatMap((site) => {
      const call = decoratorCall(site, program);
      const given = constants.argumentsOf(call);
      const signals = foreignName(site, RECEIVER) ? given.at(0, "signal") : constants.fold(call.file, call.receiver);
      const sender = given.at(foreignName(site, RECEIVER) ? NONE : 1, "sender");
      return connected(site, program).flatMap(({ to }) => keysOf(signals).map((key) => ({ key, to, sender })));
    });
    const bySignal = groupBy(connections, ({ key }) => key);
    for (const site of sends) {
      const [key, ...others] = keysOf(constants.fold(site.file, site.receiver));
      const sender = constants.argumentsOf(site).at(0, "sender");
      const effect: Effect = { kind: "wire", action: "send-signal", target: receiverText(site) };
      const reached = key === undefined || others.length > 0 ? [] : (bySignal.get(key) ?? []);
      for (const to of new Set(reached.flatMap((each) => (differ(each.sender, sender) ? [] : each.to))))
        yield { effect, from: site.from, to, site };
    }
  },
};

function connected(site: Site, program: Program): Registered[] {
  if (foreignName(site, RECEIVER)) {
    const call = decoratorCall(site, program);
    return decorated(site, program, onSignal(argumentText(call, 0, "signal"), call));
  }
  return foreignName(site, CONNECT)
    ? handed(site, argumentOf(site, 0, "receiver"), program, onSignal(receiverText(site), site))
    : [];
}

function onSignal(target: string, site: Site): () => Effect {
  const hasSender = argumentOf(site, NONE, "sender") !== undefined;
  const sender = hasSender ? argumentText(site, site.call.args.length, "sender") : undefined;
  return hook("signal", { target, detail: sender === "None" || sender === "" ? undefined : sender });
}

/** A signal is told by the call that makes it, or by its name in Django. */
function keysOf(signals: Folded | undefined): (Site | string)[] {
  const all = signals?.is === "list" ? signals.items : optionsOf(signals);
  return all.flatMap((each): (Site | string)[] =>
    each.is === "made" ? [each.site] : each.is === "foreign" ? [each.name] : [],
  );
}

/** Whether a receiver listens to another sender than the one that sends. */
function differ(wanted: Folded | undefined, sender: Folded | undefined): boolean {
  if (wanted?.is !== "unit") return false;
  return sender?.is === "unit" ? sender.unit !== wanted.unit : isNone(sender);
}
