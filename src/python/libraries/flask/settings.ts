import { callRule, MAJOR } from "../../rules/rule.js";

export const flaskSettings = callRule("flask-settings", "config", [
  { names: /^(flask|quart)\..*\.config\.from_\w+$/, weight: MAJOR, says: "loads the application's settings" },
]);
