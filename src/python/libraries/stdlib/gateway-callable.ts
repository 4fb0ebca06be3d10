import type { Definition } from "../../link/source-file.js";
import { callsProject, MAJOR, type RoleRule } from "../../rules/rule.js";

/** By the parameters that the two specifications name. */
export function gatewayOf({ scope }: Definition): "wsgi" | "asgi" | null {
  const names = scope.parameters
    .map(({ name }) => name)
    .slice(scope.kind === "method" ? 1 : 0)
    .join(" ");
  return /^env(iron)? start_response$/.test(names) ? "wsgi" : names === "scope receive send" ? "asgi" : null;
}

/** Has the signature by which a web server hands over a request. */
export const gatewayCallable: RoleRule = {
  id: "gateway-callable",
  role: "dispatch",
  *find(unit) {
    const gateway = gatewayOf(unit.definition);
    if (!gateway) return;
    const highlights = unit.sites.filter(callsProject).map(({ call }) => call.statement);
    yield {
      statements: [unit.definition.scope.header],
      says: `takes ${gateway.toUpperCase()} requests`,
      weight: MAJOR,
      level: "resolved",
      highlights,
    };
  },
};
