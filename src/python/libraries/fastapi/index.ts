/** FastAPI, and Starlette, on which it is built. */

import { MAJOR, NOTABLE } from "../../../model/findings.js";
import type { Library } from "../../rules/library.js";
import { callRule } from "../../rules/rule.js";
import { dependencyValues, fastapiDependencies } from "./dependencies.js";
import { fastapiRoutes } from "./routes.js";

const MAKES_APPLICATION = /^(fastapi\.(applications\.)?FastAPI|starlette\.applications\.Starlette)$/;
const ADDS_MIDDLEWARE = /^(fastapi|starlette)\.(\w+\.)?(FastAPI|Starlette)\(\)\.add_middleware$/;

export const fastapi: Library = {
  registrars: [fastapiDependencies, fastapiRoutes],
  values: dependencyValues,
  applications: { asgi: MAKES_APPLICATION },
  routers: {
    application: /^fastapi\.(\w+\.)?FastAPI$/,
    router: /^fastapi\.(\w+\.)?APIRouter$/,
    include: "include_router",
  },
  rules: [
    callRule({ id: "fastapi-application", role: "assembly", kind: "build" }, [
      { names: MAKES_APPLICATION, action: "web-application", weight: MAJOR },
    ]),
    callRule({ id: "fastapi-middleware", role: "wiring", kind: "wire" }, [
      { names: ADDS_MIDDLEWARE, action: "middleware", target: [0, "middleware_class"], weight: NOTABLE },
    ]),
  ],
};
