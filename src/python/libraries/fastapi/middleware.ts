import { argumentText } from "../../graph/unit-code.js";
import { callRule, NOTABLE } from "../../rules/rule.js";

export const fastapiMiddleware = callRule("fastapi-middleware", "wiring", [
  {
    names: /^(fastapi|starlette)\.(\w+\.)?(FastAPI|Starlette)\(\)\.add_middleware$/,
    weight: NOTABLE,
    says: (site) => `passes requests through ${argumentText(site, 0, "middleware_class")}`,
  },
]);
