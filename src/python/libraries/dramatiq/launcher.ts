import { isFound, type Launcher, leadingTo, parseCommandLine, type TaskQueue, tasksOf } from "../../rules/launcher.js";
import { dramatiq } from "./index.js";

const FLAGS = /^(-v+|--(verbose|use-spawn|skip-logging|watch-use-polling))$/;

export const dramatiqQueue: TaskQueue = { name: "dramatiq", library: dramatiq, names: /^dramatiq\./ };

export const dramatiqLauncher: Launcher = {
  programs: /^dramatiq(-gevent)?$/,
  launch(args, outer) {
    const line = parseCommandLine(args, FLAGS);
    const context = outer.within(undefined, [line.value("--path", "-P")]);
    // The broker comes first, and may be a dependency's. The modules of actors follow.
    const modules = line.operands.map((name) => context.object(name));
    const first = modules.find(isFound) ?? (modules.includes("unknown") ? "unknown" : null);
    return { name: "worker", lifetime: "long-running", target: leadingTo(first, tasksOf(dramatiqQueue, context)) };
  },
};
