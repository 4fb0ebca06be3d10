import { argumentText, phrase } from "../../graph/unit-code.js";
import { callRule, MAJOR, NOTABLE } from "../../rules/rule.js";

/** Says what is to run on a signal, or when the process ends. */
export const processHooks = callRule("process-hooks", "wiring", [
  {
    names: /^signal\.signal$|^asyncio\..*\.add_signal_handler$/,
    weight: NOTABLE,
    says: (site, { program }) => {
      const [signal, handler] = [argumentText(site, 0), site.call.args[1]];
      const builtIn = handler === undefined ? null : program.names.foreignName(site.file, handler);
      if (builtIn === "signal.SIG_IGN") return `ignores ${signal}`;
      return builtIn === "signal.SIG_DFL" ? `resets ${signal}` : `handles ${signal} with ${argumentText(site, 1)}`;
    },
  },
  {
    names: /^atexit\.register$/,
    weight: MAJOR,
    says: (site) => {
      const { file, call } = site;
      return `runs ${call.decorates < 0 ? argumentText(site, 0) : phrase(file.definition(call.decorates).scope.name)} at exit`;
    },
  },
]);
