import { isFunction } from "../../model/units.js";
import { row } from "../facts/model.js";
import type { ClassInfo, Hierarchy } from "./hierarchy.js";
import type { Named } from "./named.js";
import { definitionsIn, lastName, type Names } from "./names.js";
import type { Definition } from "./source-file.js";

/** How decorators change the use of a function. Any other decorator is taken to call what it wraps. */
export interface FunctionStyle {
  binding: "instance" | "class" | "static";
  isProperty: boolean;
  isContextManager: boolean;
}

const PLAIN: FunctionStyle = { binding: "instance", isProperty: false, isContextManager: false };
const IMPLICIT_CLASS_METHODS = new Set(["__init_subclass__", "__class_getitem__"]);

export function styleOf(definition: Definition, names: Names, hierarchy: Hierarchy): FunctionStyle {
  const { file, scope } = definition;
  const style = { ...PLAIN };
  if (IMPLICIT_CLASS_METHODS.has(scope.name)) style.binding = "class";
  if (scope.name === "__new__") style.binding = "static";
  const defines = ({ order }: ClassInfo, method: string): boolean => hierarchy.find(order, method).owner !== null;
  for (const call of scope.decorators) {
    const { callee } = row(file.facts.calls, call);
    const [own] = definitionsIn(names.resolve(file, callee));
    const name = names.foreignName(file, callee)?.split(".").at(-1) ?? lastName(file, callee);
    if (own && /property$/i.test(name) && returnsOnlyFunctions(own, names)) continue;
    const ownClass = own?.scope.kind === "class" ? hierarchy.of(own) : null;
    const bases = ownClass?.foreignBases ?? [];
    if (/^(abstract)?classmethod$/.test(name) || bases.includes("builtins.classmethod")) style.binding = "class";
    else if (/^(abstract)?staticmethod$/.test(name)) style.binding = "static";
    else if (/^(async)?contextmanager$/.test(name)) style.isContextManager = true;
    else if (/property$|^(setter|getter|deleter|reify)$/i.test(name) || bases.includes("builtins.property"))
      style.isProperty = true;
    else if (ownClass && defines(ownClass, "__get__") && !defines(ownClass, "__call__")) style.isProperty = true;
  }
  return style;
}

/** A decorator that returns only plain functions makes no property, whatever it is called. */
function returnsOnlyFunctions({ file, scope }: Definition, names: Names): boolean {
  const isPlain = (named: Named): boolean =>
    named.is === "definition" &&
    named.definition.file === file &&
    isFunction(named.definition) &&
    named.definition.scope.decorators.every((call) => lastName(file, row(file.facts.calls, call).callee) === "wraps");
  const returned = scope.returns.map((id) => names.resolve(file, id));
  return returned.length > 0 && returned.every((found) => found.length > 0 && found.every(isPlain));
}
