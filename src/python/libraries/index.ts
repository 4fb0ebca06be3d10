import { branchDispatch } from "../idioms/branch-dispatch.js";
import { buildsChosenClass } from "../idioms/builds-chosen-class.js";
import { buildsComponent } from "../idioms/builds-component.js";
import { buildsSettings } from "../idioms/builds-settings.js";
import { cleansUp } from "../idioms/cleans-up.js";
import { closesResource } from "../idioms/closes-resource.js";
import { fillsRegistry } from "../idioms/fills-registry.js";
import { handlesError } from "../idioms/handles-error.js";
import { handsOverFunction } from "../idioms/hands-over-function.js";
import { raisesOwnError } from "../idioms/raises-own-error.js";
import { runTimeDispatch } from "../idioms/run-time-dispatch.js";
import { runsOnError } from "../idioms/runs-on-error.js";
import { workLoop } from "../idioms/work-loop.js";
import type { Registrar } from "../rules/registrar.js";
import type { RoleRule } from "../rules/rule.js";
import { celeryApplication } from "./celery/application.js";
import { celerySettings } from "./celery/settings.js";
import { celeryTasks } from "./celery/tasks.js";
import { clickCommands } from "./click/commands.js";
import { clickOptions } from "./click/options.js";
import { djangoCommand } from "./django/command.js";
import { djangoMiddleware } from "./django/middleware.js";
import { djangoModel } from "./django/model.js";
import { djangoSettings } from "./django/settings.js";
import { djangoSignals } from "./django/signals.js";
import { djangoUrls } from "./django/urls.js";
import { djangoWrite } from "./django/write.js";
import { fastapiApplication } from "./fastapi/application.js";
import { fastapiDependencies } from "./fastapi/dependencies.js";
import { fastapiMiddleware } from "./fastapi/middleware.js";
import { fastapiRoutes } from "./fastapi/routes.js";
import { flaskApplication } from "./flask/application.js";
import { flaskExtensions } from "./flask/extensions.js";
import { flaskRoutes } from "./flask/routes.js";
import { flaskSettings } from "./flask/settings.js";
import { pydanticSettings } from "./pydantic/settings.js";
import { redisClient } from "./redis/client.js";
import { redisWrite } from "./redis/write.js";
import { sqlalchemyModel } from "./sqlalchemy/model.js";
import { sqlalchemySession } from "./sqlalchemy/session.js";
import { sqlalchemyWrite } from "./sqlalchemy/write.js";
import { childProcess } from "./stdlib/child-process.js";
import { commandLine } from "./stdlib/command-line.js";
import { concurrency } from "./stdlib/concurrency.js";
import { dataDump } from "./stdlib/data-dump.js";
import { environment } from "./stdlib/environment.js";
import { eventLoop } from "./stdlib/event-loop.js";
import { exits } from "./stdlib/exits.js";
import { fileHandle } from "./stdlib/file-handle.js";
import { fileWrite } from "./stdlib/file-write.js";
import { gatewayCallable } from "./stdlib/gateway-callable.js";
import { loadsByName } from "./stdlib/loads-by-name.js";
import { network } from "./stdlib/network.js";
import { processHooks } from "./stdlib/process-hooks.js";
import { settingsFile } from "./stdlib/settings-file.js";
import { sqlConnection } from "./stdlib/sql-connection.js";
import { sqlWrite } from "./stdlib/sql-write.js";
import { subcommands } from "./stdlib/subcommands.js";
import { typerCommands } from "./typer/commands.js";

export const ROLE_RULES: readonly RoleRule[] = [
  celeryApplication,
  celerySettings,
  clickOptions,
  djangoCommand,
  djangoMiddleware,
  djangoModel,
  djangoSettings,
  djangoWrite,
  fastapiApplication,
  fastapiMiddleware,
  flaskApplication,
  flaskExtensions,
  flaskSettings,
  branchDispatch,
  buildsChosenClass,
  buildsComponent,
  buildsSettings,
  closesResource,
  raisesOwnError,
  cleansUp,
  fillsRegistry,
  handlesError,
  handsOverFunction,
  runTimeDispatch,
  runsOnError,
  workLoop,
  pydanticSettings,
  redisClient,
  redisWrite,
  sqlalchemyModel,
  sqlalchemySession,
  sqlalchemyWrite,
  childProcess,
  commandLine,
  concurrency,
  dataDump,
  environment,
  eventLoop,
  exits,
  fileHandle,
  fileWrite,
  gatewayCallable,
  loadsByName,
  network,
  processHooks,
  settingsFile,
  sqlConnection,
  sqlWrite,
];

export const REGISTRARS: readonly Registrar[] = [
  celeryTasks,
  clickCommands,
  djangoSignals,
  djangoUrls,
  fastapiDependencies,
  fastapiRoutes,
  flaskRoutes,
  subcommands,
  typerCommands,
];
