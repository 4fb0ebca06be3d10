import { phrase, receiverText } from "../../graph/unit-code.js";
import { argumentOf } from "../../rules/arguments.js";
import {
  decorated,
  decoratorCall,
  handed,
  holderOf,
  methodName,
  type Registrar,
  receiverOf,
} from "../../rules/registrar.js";
import { foreignName } from "../../rules/rule.js";
import { CELERY_APP } from "./application.js";

const TASK = new RegExp(`(^celery\\.(app\\.)?shared_task|${CELERY_APP}task)(\\(\\))?$`);
const SIGNAL = new RegExp(`(^celery\\.signals\\.|${CELERY_APP}on_)\\w+\\.connect(\\(\\))?$`);
const QUEUES = /^(delay|apply_async)(_on_commit)?$/;
const SIGNS = /^(s|si|signature)$/;

/** Defines a task, queues one or makes its signature, or listens to a worker's signal. */
export const celeryTasks: Registrar = {
  id: "celery-task",
  find(site, program) {
    if (foreignName(site, TASK)) return decorated(site, program, "tasks");
    if (foreignName(site, SIGNAL)) {
      const label = `runs on the signal ${receiverText(decoratorCall(site, program))}`;
      return handed(site, argumentOf(site, 0, "receiver"), program, "hook", label);
    }
    const queues = QUEUES.test(methodName(site));
    const to = queues || SIGNS.test(methodName(site)) ? holderOf(site, receiverOf(site), program) : undefined;
    if (!to?.scope.decorators.some((call) => foreignName(program.sitesOfFile(to.file)[call], TASK))) return [];
    const says = `${queues ? "queues" : "prepares"} the task ${phrase(to.scope.name)}`;
    return [{ kind: "mount", label: "", says, from: site.from, to, site }];
  },
};
