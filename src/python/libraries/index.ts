import { IDIOMS } from "../idioms/index.js";
import type { Library } from "../rules/library.js";
import { attrs } from "./attrs/index.js";
import { celery } from "./celery/index.js";
import { click } from "./click/index.js";
import { django } from "./django/index.js";
import { fastapi } from "./fastapi/index.js";
import { FLASK_COMMAND_GROUP, flask } from "./flask/index.js";
import { httpClients } from "./http-clients/index.js";
import { pydantic } from "./pydantic/index.js";
import { redis } from "./redis/index.js";
import { servers } from "./servers/index.js";
import { settingsReaders } from "./settings/index.js";
import { sqlDrivers } from "./sql-drivers/index.js";
import { sqlalchemy } from "./sqlalchemy/index.js";
import { stdlib } from "./stdlib/index.js";
import { typer } from "./typer/index.js";

/** Of two findings that weigh the same, that of the earlier library is cited. The standard library has the last word. */
export const LIBRARIES: readonly Library[] = [
  attrs,
  celery,
  click(FLASK_COMMAND_GROUP),
  django,
  fastapi,
  flask,
  { rules: IDIOMS },
  pydantic,
  redis,
  sqlalchemy,
  httpClients,
  servers,
  settingsReaders,
  sqlDrivers,
  typer,
  stdlib,
];
