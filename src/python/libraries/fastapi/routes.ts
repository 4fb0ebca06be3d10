import { type ExprId, NONE } from "../../facts/model.js";
import { argumentOf, textArgument } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import {
  decorated,
  decoratorCall,
  handed,
  hook,
  mounted,
  type Registered,
  type Registrar,
  tableOf,
} from "../../rules/registrar.js";
import { decoratedRoute, errorHandler, routed, routeOf } from "../../rules/routes.js";

const TABLE = String.raw`^(fastapi|starlette)\.(\w+\.)?(FastAPI|APIRouter|Starlette)`;
const APP = String.raw`${TABLE}\(\)\.`;
const MADE = new RegExp(`${TABLE}$`);
const ROUTE = new RegExp(`${APP}(get|post|put|patch|delete|head|options|websocket|api_route|route)\\(\\)$`);
const ADDED_ROUTE = new RegExp(`${APP}add_(api_)?(websocket_)?route$|^starlette\\.routing\\.(WebSocket)?Route$`);
const EVENT = new RegExp(`${APP}(on_event\\(\\)|add_event_handler)$`);
const MIDDLEWARE = new RegExp(`${APP}middleware\\(\\)$`);
const ERROR_HANDLER = new RegExp(`${APP}(exception_handler\\(\\)|add_exception_handler)$`);
const INCLUDE = new RegExp(`${APP}include_router$`);
const MOUNTS = new RegExp(`${APP}mount$`);
const KEYWORDS = { path: "path", prefix: "prefix" };

/** Routes, start-up and request hooks and error handlers, and the routers that bring them in. */
export const fastapiRoutes: Registrar = {
  id: "fastapi-route",
  assembles: true,
  find(site, program) {
    const call = decoratorCall(site, program);
    if (foreignName(site, ROUTE)) return decoratedRoute(site, KEYWORDS, program);
    if (foreignName(site, ADDED_ROUTE))
      return routed(site, argumentOf(site, 1, "endpoint"), routeOf(site, KEYWORDS, program), program);
    if (foreignName(site, MADE)) return handed(site, argumentOf(site, NONE, "lifespan"), program, hook("lifespan"));
    if (foreignName(site, EVENT)) {
      const name = textArgument(call, 0, "event_type", program);
      return handed(site, argumentOf(site, 1, "func"), program, hook("event", { name }));
    }
    if (foreignName(site, MIDDLEWARE)) return decorated(site, program, hook("around-request"));
    if (foreignName(site, ERROR_HANDLER))
      return handed(site, argumentOf(site, 1, "handler"), program, errorHandler(call));
    if (foreignName(site, INCLUDE))
      return included(site, argumentOf(site, 0, "router"), textArgument(site, NONE, "prefix", program), program);
    return foreignName(site, MOUNTS)
      ? included(site, argumentOf(site, 1, "app"), textArgument(site, 0, "path", program), program)
      : [];
  },
};

/** A prefix that is given here stands before the router's own. */
function included(site: Site, router: ExprId | undefined, prefix: string | undefined, program: Program): Registered[] {
  const inner = tableOf(site, router, program, KEYWORDS.prefix);
  const joins = inner && { ...inner, prefix: (prefix ?? "") + inner.prefix };
  const table = tableOf(site, site.receiver, program, KEYWORDS.prefix);
  return mounted(site, router, program).map((mount) => ({ ...mount, table, joins }));
}
