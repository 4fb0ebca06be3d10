import { type Actions, COMPUTED } from "../../../model/effects.js";
import { NONE } from "../../facts/model.js";
import { argumentOf, textArgument } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import {
  decoratorCall,
  handed,
  hook,
  mounted,
  type Registered,
  type Registrar,
  tableOf,
} from "../../rules/registrar.js";
import { decoratedRoute, errorHandler, routed, routeOf } from "../../rules/routes.js";

export const FLASK_APP = String.raw`^(flask|quart)\.(\w+\.)?(Flask|Quart|Blueprint)\(\)\.`;
const ROUTE = new RegExp(`${FLASK_APP}(route|get|post|put|patch|delete|websocket)\\(\\)$`);
const HOOK = new RegExp(`${FLASK_APP}((before|after|teardown)_\\w+|(app_)?context_processor)$`);
const ERROR_HANDLER = new RegExp(`${FLASK_APP}((app_)?errorhandler\\(\\)|register_error_handler)$`);
const BLUEPRINT = new RegExp(`${FLASK_APP}register_blueprint$`);
const URL_RULE = new RegExp(`${FLASK_APP}add_url_rule$`);
const RESOURCE = /^flask_rest(ful|x)\.(Api|Namespace)\(\)\.add_resource$/;
const KEYWORDS = { path: "rule", prefix: "url_prefix" };

/** Routes, request hooks and error handlers, and the blueprints that bring them in. */
export const flaskRoutes: Registrar = {
  id: "flask-route",
  assembles: true,
  find(site, program) {
    const call = decoratorCall(site, program);
    if (foreignName(site, ROUTE)) return decoratedRoute(site, KEYWORDS, program);
    if (foreignName(site, HOOK)) return handed(site, site.call.args[0], program, hook(momentOf(call.name)));
    if (foreignName(site, ERROR_HANDLER)) return handed(site, argumentOf(site, 1, "f"), program, errorHandler(call));
    if (foreignName(site, BLUEPRINT)) return blueprint(site, program);
    if (foreignName(site, RESOURCE)) {
      const path = textArgument(site, 1, "", program) ?? COMPUTED;
      return routed(site, site.call.args[0], { effect: { kind: "route", path, methods: [] } }, program);
    }
    return foreignName(site, URL_RULE)
      ? routed(site, argumentOf(site, 2, "view_func"), routeOf(site, KEYWORDS, program), program)
      : [];
  },
};

function momentOf(method: string): Actions["hook"] {
  if (method.endsWith("context_processor")) return "template";
  if (method === "teardown_appcontext") return "context-end";
  if (method.endsWith("first_request")) return "first-request";
  return `${method.startsWith("before") ? "before" : "after"}-${method.endsWith("serving") ? "serving" : "request"}`;
}

/** A prefix that is given here replaces the blueprint's own. */
function blueprint(site: Site, program: Program): Registered[] {
  const argument = argumentOf(site, 0, "blueprint");
  const inner = tableOf(site, argument, program, KEYWORDS.prefix);
  const joins = inner && { ...inner, prefix: textArgument(site, NONE, KEYWORDS.prefix, program) ?? inner.prefix };
  const table = tableOf(site, site.receiver, program, KEYWORDS.prefix);
  return mounted(site, argument, program).map((mount) => ({ ...mount, table, joins }));
}
