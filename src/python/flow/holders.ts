/** Queues, context variables, futures and tasks give back what was put in. */

import { words } from "../../contract/collections.js";
import { Cell, NOTHING } from "./cells.js";
import type { Evaluator } from "./evaluator.js";
import { arg, type Intrinsic, type Invocation, named } from "./invocation.js";
import type { Foreign } from "./values.js";

const HOLDER =
  /^(?:(?:queue|Queue|asyncio)\.(?:Lifo|Priority|Simple)?Queue|contextvars\.ContextVar|(?:asyncio|concurrent\.futures)\.Future|asyncio\.Task)$/;
const TASK_MAKER = /^asyncio\.(?:.*\.)?(?:create_task|ensure_future)$/;
const PUTS = words("put put_nowait set set_result");
const GETS = words("get get_nowait result");

export function isHolder(type: string): boolean {
  return HOLDER.test(type);
}

export function holderRule(name: string): Intrinsic | undefined {
  const isTask = TASK_MAKER.test(name) || name === "asyncio.Task";
  if (!isTask && !isHolder(name)) return undefined;
  return (it) => {
    const held = new Cell();
    it.flow.solver.flow(isTask ? arg(it, 0) : named(it, "default"), held);
    return holder(it.flow, `${name}()`, held);
  };
}

/** A fixed `held` is what an annotation promises, and takes nothing more. */
export function holder({ solver }: Evaluator, name: string, held: Cell): Foreign {
  const put = (it: Invocation): Cell => {
    solver.flow(arg(it, 0), held);
    return NOTHING;
  };
  const get = (it: Invocation): Cell => (name.startsWith("contextvars.") ? solver.union([held, arg(it, 0)]) : held);
  const attribute = (method: string): Foreign | undefined => {
    const call = PUTS.has(method) ? put : GETS.has(method) ? get : undefined;
    return call && { is: "foreign", name: `${name}.${method}`, behaviour: { call } };
  };
  return { is: "foreign", name, behaviour: { attribute, awaited: held } };
}
