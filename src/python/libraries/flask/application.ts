import { callRule, MAJOR } from "../../rules/rule.js";

export const flaskApplication = callRule("flask-application", "assembly", [
  { names: /^(flask|quart)\.(app\.)?(Flask|Quart)$/, weight: MAJOR, says: "builds the web application" },
]);
