import { isFound, type LaunchContext, type Launched, type Launcher, parseCommandLine } from "../../rules/launcher.js";
import { webServer } from "../servers/launcher.js";

const FLAGS = /^--(no-.*|debug|reload|debugger|with-threads|without-threads)$/;
const DEFAULTS = ["app", "application", "create_app", "make_app"];

export const flaskLauncher: Launcher = {
  programs: /^(flask|quart)$/,
  launch(args, context) {
    const line = parseCommandLine(args, FLAGS);
    const { operands } = line;
    if (operands[0] === "run") return webServer(application(line.value("--app", "-A"), context), true);
    const commands = context.registrations.flatMap(({ effect, to }) =>
      effect.kind === "command" ? [{ name: effect.name, to }] : [],
    );
    for (let length = operands.length; length > 0; length--) {
      const name = operands.slice(0, length).join(" ");
      const [only, rival] = new Set(commands.flatMap((each) => (each.name === name ? [each.to] : [])));
      if (only) return { name, lifetime: null, target: rival ? "unknown" : { unit: only, leadsTo: [] } };
    }
    return { name: operands.slice(0, 2).join(" ") || "flask", lifetime: null, target: null };
  },
};

function application(given: string | undefined, context: LaunchContext): Launched {
  const named = given ?? context.variable("FLASK_APP") ?? context.configuredApplication("flask");
  if (named !== undefined) return context.object(named, DEFAULTS);
  return ["wsgi", "app"].map((name) => context.object(name, DEFAULTS)).find(isFound) ?? "unknown";
}
