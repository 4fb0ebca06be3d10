import { MAJOR, NOTABLE } from "../../../model/findings.js";
import { argumentOf, receiverText } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import type { Library } from "../../rules/library.js";
import { decorated, decoratorCall, handed, holderOf, hook, type Registered } from "../../rules/registrar.js";
import { callRule } from "../../rules/rule.js";

const CELERY = String.raw`^celery\.(app\.(base\.)?)?`;
const APP = String.raw`${CELERY}(Celery\(\)|current_app)\.`;
const TASK = new RegExp(`(^celery\\.(app\\.)?shared_task|${APP}task)(\\(\\))?$`);
const SIGNAL = new RegExp(`(^celery\\.signals\\.|${APP}on_)\\w+\\.connect(\\(\\))?$`);
const CONFIGURES = new RegExp(`${APP}(config_from_\\w+|conf\\.update)$`);
const QUEUES = /^(delay|apply_async)(_on_commit)?$/;
const SIGNS = /^(s|si|signature)$/;

/** Defines a task, queues one or makes its signature, or listens to a worker's signal. */
function findTasks(site: Site, program: Program): Registered[] {
  if (foreignName(site, TASK)) return decorated(site, program, ({ name }) => ({ kind: "task", name }));
  if (foreignName(site, SIGNAL)) {
    const target = receiverText(decoratorCall(site, program));
    return handed(site, argumentOf(site, 0, "receiver"), program, hook("signal", { target }));
  }
  const queues = QUEUES.test(site.name);
  const to = queues || SIGNS.test(site.name) ? holderOf(site, site.receiver, program) : undefined;
  if (!to || !program.decoratorsOf(to).some((each) => foreignName(each, TASK))) return [];
  const effect = { kind: "wire", action: queues ? "queue-task" : "prepare-task", target: to.name } as const;
  return [{ effect, from: site.from, to, site }];
}

export const celery: Library = {
  registrars: [{ id: "celery-task", find: findTasks }],
  rules: [
    callRule({ id: "celery-application", role: "assembly", kind: "build" }, [
      { names: new RegExp(`${CELERY}Celery$`), action: "application", name: "Celery", weight: MAJOR },
      { names: new RegExp(`${APP}autodiscover_tasks$`), action: "task-search", weight: MAJOR },
    ]),
    callRule({ id: "celery-settings", role: "config", kind: "setting" }, [
      { names: CONFIGURES, action: "configure", name: "Celery", weight: NOTABLE },
    ]),
  ],
};
