import { callRule, NOTABLE } from "../../rules/rule.js";
import { CELERY_APP } from "./application.js";

export const celerySettings = callRule("celery-settings", "config", [
  { names: new RegExp(`${CELERY_APP}(config_from_\\w+|conf\\.update)$`), weight: NOTABLE, says: "configures Celery" },
]);
