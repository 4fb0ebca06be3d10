import { receiverText } from "../graph/unit-code.js";
import { methodName } from "../rules/registrar.js";
import { foreignName, MINOR, type RoleRule } from "../rules/rule.js";

const CLOSER =
  /^(socket|ssl|socketserver|http|subprocess|multiprocessing|threading|concurrent|asyncio|selectors|sqlite3|tempfile|builtins\.open)\b.*\.(a?close|server_close|shutdown|terminate|kill|cleanup)$/;

/** Ends a socket, server, process, pool, connection or file of the standard library. */
export const closesResource: RoleRule = {
  id: "closes-resource",
  role: "resource",
  *find(unit) {
    for (const site of unit.sites) {
      if (site.verdict.is !== "foreign" || !foreignName(site, CLOSER)) continue;
      const says = `${/close|cleanup/.test(methodName(site)) ? "closes" : "stops"} ${receiverText(site)}`;
      yield { statements: [site.call.statement], says, weight: MINOR, level: site.verdict.level, site };
    }
  },
};
