import { MAJOR } from "../../../model/findings.js";
import type { Library } from "../../rules/library.js";
import { callRule } from "../../rules/rule.js";
import { litestarRoutes, MAKES_APPLICATION } from "./routes.js";

export const litestar: Library = {
  registrars: [litestarRoutes.registrar],
  inventory: (context) => ({ routes: litestarRoutes.routes(context) }),
  applications: { asgi: MAKES_APPLICATION },
  harmless:
    /^litestar\.(Router|Response|(get|post|put|patch|delete|head|route|websocket)(\(\))?|(exceptions|params|response)\.[A-Z]\w+|di\.Provide)$/,
  rules: [
    callRule({ id: "litestar-application", role: "assembly", kind: "build" }, [
      { names: MAKES_APPLICATION, action: "web-application", weight: MAJOR },
    ]),
  ],
};
