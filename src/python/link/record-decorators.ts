/** Decorators that write a class's methods from its fields, as `dataclass` does. */
import { type Call, keywordIn, NONE, row } from "../facts/model.js";
import type { Names } from "./names.js";
import type { Definition } from "./source-file.js";

/** Each generated method, with the decorator's option that turns it off. */
const GENERATED = new Map(["init", "eq", "repr"].map((option) => [`__${option}__`, option]));

/** Whether a class's decorator writes this method, which hides that of any base. */
export function generates(names: Names, definition: Definition, method: string): boolean {
  const option = definition.scope.decorators.length > 0 && GENERATED.get(method);
  const decorator = option && recordDecorator(names, definition);
  if (!decorator) return false;
  const given = definition.file.facts.expressions[keywordIn(decorator, option) ?? NONE];
  return given?.is !== "constant" || given.text !== "False";
}

/** The call that gives a class's record decorator its options, or with none, the call that applies the decorator. */
export function recordDecorator(names: Names, { file, scope }: Definition): Call | undefined {
  return scope.decorators
    .map((index) => {
      const applies = row(file.facts.calls, index);
      const written = file.expr(applies.callee);
      return written.is === "call" ? row(file.facts.calls, written.call) : applies;
    })
    .find(({ callee }) => names.standard(names.foreignName(file, callee)) === "dataclasses.dataclass");
}
