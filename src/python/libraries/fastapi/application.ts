import { callRule, MAJOR } from "../../rules/rule.js";

export const fastapiApplication = callRule("fastapi-application", "assembly", [
  {
    names: /^(fastapi\.(applications\.)?FastAPI|starlette\.applications\.Starlette)$/,
    weight: MAJOR,
    says: "builds the web application",
  },
]);
