import { callRule, MAJOR } from "../../rules/rule.js";

const CELERY = String.raw`^celery\.(app\.(base\.)?)?`;
export const CELERY_APP = String.raw`${CELERY}(Celery\(\)|current_app)\.`;

export const celeryApplication = callRule("celery-application", "assembly", [
  { names: new RegExp(`${CELERY}Celery$`), weight: MAJOR, says: "builds the Celery application" },
  { names: new RegExp(`${CELERY_APP}autodiscover_tasks$`), weight: MAJOR, says: "looks for task modules" },
]);
