/** Classes whose constructor is made from their fields: dataclasses, named tuples and the like. */
import { type Call, MAX_TEXT, NONE, row } from "../facts/model.js";
import type { ClassInfo } from "./hierarchy.js";
import type { Names } from "./names.js";
import { recordDecorator } from "./record-decorators.js";
import type { SourceFile } from "./source-file.js";

/** Its subclasses take their fields as arguments. */
export const RECORD_BASE = "typing.NamedTuple";
const TUPLE_MAKER = /^(collections\.namedtuple|typing\.NamedTuple)$/;

/** The fields in the order of the constructor's arguments; null for an ordinary class. */
export function fieldsOf(names: Names, info: ClassInfo): string[] | null {
  const made = info.ancestors.map((ancestor) => fieldsOfTupleBase(names, ancestor)).find(Boolean);
  if (made) return made;
  const hasRecordBase = info.foreignBases.some((base) => names.standard(base) === RECORD_BASE);
  const records = info.ancestors.filter((ancestor) => hasRecordBase || recordDecorator(names, ancestor.definition));
  if (records.length === 0) return null;
  return [...new Set(records.reverse().flatMap((record) => ownFields(names, record)))];
}

export function makesTuple(foreignName: string): boolean {
  return TUPLE_MAKER.test(foreignName);
}

/** The fields that a call of `namedtuple` or `NamedTuple` lists; null unless all are written out. */
export function fieldsListedIn(file: SourceFile, call: Call): string[] | null {
  const [, list = NONE] = call.args;
  const expr = file.facts.expressions[list];
  const text = file.literal(list);
  if (text !== null) return text.length < MAX_TEXT ? text.split(/(?:\\n|[\\\s,])+/).filter(Boolean) : null;
  if (expr?.is !== "sequence" || expr.open) return null;
  const fields = expr.items.flatMap((id) => {
    const item = file.expr(id);
    return file.literal(item.is === "sequence" ? item.items[0] : id) ?? [];
  });
  return fields.length === expr.items.length ? fields : null;
}

export function isTupleField(names: Names, info: ClassInfo, base: string, name: string): boolean {
  return base.endsWith("()") && makesTuple(base.slice(0, -2)) && fieldsOf(names, info)?.includes(name) === true;
}

function fieldsOfTupleBase(names: Names, { definition: { file, scope } }: ClassInfo): string[] | null {
  const base = file.facts.expressions[scope.bases[0] ?? NONE];
  const call = base?.is === "call" ? row(file.facts.calls, base.call) : null;
  return call && makesTuple(names.foreignName(file, call.callee) ?? "") ? fieldsListedIn(file, call) : null;
}

function ownFields(names: Names, { definition: { file }, members }: ClassInfo): string[] {
  const isField = (index: number): boolean => {
    const { value, annotation } = row(file.facts.bindings, index);
    const made = file.facts.expressions[value];
    const call = made?.is === "call" ? row(file.facts.calls, made.call) : null;
    if (call && names.standard(names.foreignName(file, call.callee)) === "dataclasses.field")
      return !call.keywords.some(([key]) => key === "init");
    if (annotation === NONE) return false;
    const type = file.expr(annotation);
    return !/\.(ClassVar|KW_ONLY)$/.test(names.foreignName(file, type.is === "item" ? type.of : annotation) ?? "");
  };
  return [...members].flatMap(([name, bindings]) => (bindings.some(isField) ? [name] : []));
}
