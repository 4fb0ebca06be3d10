import { NONE } from "../../facts/model.js";
import type { Site } from "../../graph/judge.js";
import type { Program } from "../../graph/program.js";
import { argumentOf, COMPUTED, textArgument } from "../../rules/arguments.js";
import {
  decorated,
  decoratorCall,
  handed,
  methodName,
  mounted,
  type Registrar,
  type Registration,
  receiverOf,
  tableOf,
} from "../../rules/registrar.js";
import { handlesLabel, routeOf } from "../../rules/routes.js";
import { foreignName } from "../../rules/rule.js";
import { routed } from "../../rules/views.js";

export const FLASK_APP = String.raw`^(flask|quart)\.(\w+\.)?(Flask|Quart|Blueprint)\(\)\.`;
const ROUTE = new RegExp(`${FLASK_APP}(route|get|post|put|patch|delete|websocket)\\(\\)$`);
const HOOK = new RegExp(`${FLASK_APP}((before|after|teardown)_\\w+|(app_)?context_processor)$`);
const ERROR_HANDLER = new RegExp(`${FLASK_APP}((app_)?errorhandler\\(\\)|register_error_handler)$`);
const MOUNT = new RegExp(`${FLASK_APP}register_blueprint$`);
const URL_RULE = new RegExp(`${FLASK_APP}add_url_rule$`);
const RESOURCE = /^flask_rest(ful|x)\.(Api|Namespace)\(\)\.add_resource$/;
const KEYWORDS = { path: "rule", prefix: "url_prefix" };

/** Routes, request hooks and error handlers, and the blueprints that bring them in. */
export const flaskRoutes: Registrar = {
  id: "flask-route",
  find(site, program) {
    const call = decoratorCall(site, program);
    if (foreignName(site, ROUTE))
      return decorated(site, program, "routes").map((route) => ({ ...route, ...routeOf(call, KEYWORDS, program) }));
    if (foreignName(site, HOOK)) return handed(site, site.call.args[0], program, "hook", hookLabel(methodName(call)));
    if (foreignName(site, ERROR_HANDLER))
      return handed(site, argumentOf(site, 1, "f"), program, "error-handler", handlesLabel(call));
    if (foreignName(site, MOUNT)) return blueprint(site, program);
    if (foreignName(site, RESOURCE))
      return routed(site, site.call.args[0], { label: textArgument(site, 1, "", program) ?? COMPUTED }, program);
    return foreignName(site, URL_RULE)
      ? routed(site, argumentOf(site, 2, "view_func"), routeOf(site, KEYWORDS, program), program)
      : [];
  },
};

function hookLabel(method: string): string {
  if (method.endsWith("context_processor")) return "gives values to every template";
  if (method === "teardown_appcontext") return "runs when an application context ends";
  if (method.endsWith("first_request")) return "runs before the first request";
  const moment = method.startsWith("before") ? "before" : "after";
  return method.endsWith("serving") ? `runs ${moment} serving` : `runs ${moment} each request`;
}

/** A prefix that is given here replaces the blueprint's own. */
function blueprint(site: Site, program: Program): Registration[] {
  const argument = argumentOf(site, 0, "blueprint");
  const inner = tableOf(site, argument, program, KEYWORDS.prefix);
  const joins = inner && { ...inner, prefix: textArgument(site, NONE, KEYWORDS.prefix, program) ?? inner.prefix };
  const table = tableOf(site, receiverOf(site), program, KEYWORDS.prefix);
  return mounted(site, argument, program).map((mount) => ({ ...mount, table, joins }));
}
