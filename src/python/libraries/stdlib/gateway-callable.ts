import { callsProject } from "../../../model/calls.js";
import { MAJOR } from "../../../model/findings.js";
import type { Definition } from "../../link/source-file.js";
import type { CodeRule } from "../../rules/rule.js";

/** By the parameters that the two specifications name. */
export function gatewayOf({ scope }: Definition): "wsgi" | "asgi" | null {
  const names = scope.parameters
    .map(({ name }) => name)
    .slice(scope.kind === "method" ? 1 : 0)
    .join(" ");
  return /^env(iron)? start_response$/.test(names) ? "wsgi" : names === "scope receive send" ? "asgi" : null;
}

/** Has the signature by which a web server hands over a request. */
export const gatewayCallable: CodeRule = {
  id: "gateway-callable",
  role: "dispatch",
  *find({ unit, sites }) {
    const action = gatewayOf(unit);
    if (!action) return;
    const highlights = sites.filter(callsProject).map(({ statement }) => statement);
    yield { effect: { kind: "gateway", action }, statements: [unit.header], weight: MAJOR, highlights };
  },
};
