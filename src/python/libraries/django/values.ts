/** A manager, a relation or a shortcut gives instances of its model. */

import { Cell, fixedCell } from "../../flow/cells.js";
import type { Evaluator, LibraryValues } from "../../flow/evaluator.js";
import type { Invocation } from "../../flow/invocation.js";
import type { Foreign, Value } from "../../flow/values.js";
import type { ClassInfo } from "../../link/hierarchy.js";
import { instanceOf, queried, rowsOf } from "../../rules/queries.js";
import {
  builtFrom,
  managerClasses,
  modelIndex,
  modelOfManager,
  querysetsOf,
  RELATION,
  relatedModel,
} from "./managers.js";

const MODEL = String.raw`^django\.(?:db\.models|contrib\.auth)\.[\w.]*(?:Model|User)`;
const MANAGER = String.raw`^django\.(?:db\.models|contrib\.auth)\.[\w.]*(?:Manager|QuerySet)`;
const DEFAULT_MANAGER = new RegExp(`${MODEL}\\.objects$`);
const OF_ROW = new RegExp(`(${MODEL}\\(\\))\\.(\\w+)$`);
const OF_MANAGER = new RegExp(`(${MANAGER})(?:\\.from_queryset\\(\\))?\\(\\)\\.(\\w+)$`);
const MAKES_MANAGER = new RegExp(`${MANAGER}\\.(as_manager|from_queryset\\(\\))$`);
const SHORTCUT = /^django\.shortcuts\.a?get_(object|(list))_or_404$/;

export const djangoValues: LibraryValues = {
  twins: [
    [/^django\.utils\.module_loading\.import_string$/, "pkgutil.resolve_name"],
    [/^asgiref\.local\.Local$/, "threading.local"],
  ],
  member(flow, type, name) {
    if (!name.startsWith("django.")) return undefined;
    if (DEFAULT_MANAGER.test(name)) return type.memberNames.includes("objects") ? undefined : rowsOf(flow, name, type);
    const [, model, attribute = ""] = OF_ROW.exec(name) ?? [];
    if (model) return reverseRelation(flow, type, model, attribute);
    const [, manager, method = ""] = OF_MANAGER.exec(name) ?? [];
    return manager ? inheritedByManager(flow, type, `${manager}()`, method) : undefined;
  },
  call(name) {
    if (MAKES_MANAGER.test(name)) return madeManager;
    const [relation, shortcut] = [RELATION.exec(name), SHORTCUT.exec(name)];
    if (relation) return (it) => related(name, relation[3] !== undefined, it);
    return shortcut ? (it) => queried(name, shortcut[2] !== undefined, it) : undefined;
  },
};

/** A manager with the methods of the project's classes, whose queries have those of its queryset. */
function managerOf(
  flow: Evaluator,
  name: string,
  model: ClassInfo | undefined,
  classes: readonly ClassInfo[],
): Foreign {
  const own = classes.flatMap((type) => [type, ...builtFrom(flow, type)]);
  return rowsOf(flow, name, model, { own, narrowed: classes.flatMap((type) => querysetsOf(flow, type)) });
}

/** The result of `QuerySet.as_manager()`, or of calling `Manager.from_queryset(QuerySet)`. */
function madeManager({ flow, file, call }: Invocation): Foreign | undefined {
  const classes = managerClasses(flow, file, call.callee);
  const [first] = classes;
  if (!first) return undefined;
  const home = file.unitOf(call.statement);
  const model = home.kind === "class" ? flow.hierarchy.of(home) : undefined;
  // A subclass inherits the manager, and it then gives rows of the subclass.
  return managerOf(flow, "django.db.models.Manager()", model?.descendants.length === 0 ? model : undefined, classes);
}

function inheritedByManager(flow: Evaluator, type: ClassInfo, name: string, method: string): Value | undefined {
  if (type.memberNames.includes(method)) return undefined;
  const classes = { own: builtFrom(flow, type), narrowed: querysetsOf(flow, type) };
  const found = rowsOf(flow, name, modelOfManager(flow, type), classes).behaviour?.attribute?.(method);
  return found instanceof Cell ? undefined : found;
}

function reverseRelation(flow: Evaluator, type: ClassInfo, model: string, name: string): Value | undefined {
  const { reverse, managers } = modelIndex(flow);
  const [relation, ...others] = (reverse.get(name) ?? []).filter(({ to }) => type.extends(to));
  if (!relation || others.length > 0) return undefined;
  const { from, isMany } = relation;
  if (!isMany) return instanceOf(flow, from);
  return managerOf(flow, `${model}.related_set`, from, managers.get(from) ?? []);
}

function related(name: string, isMany: boolean, { flow, file, call }: Invocation): Foreign | undefined {
  const model = relatedModel(flow, file, call);
  if (!model) return undefined;
  const value = isMany
    ? managerOf(flow, `${name}()`, model, modelIndex(flow).managers.get(model) ?? [])
    : instanceOf(flow, model);
  return { is: "foreign", name: `${name}()`, behaviour: { described: fixedCell([value]) } };
}
