/** A manager, a relation or a shortcut gives instances of its model. */

import { keywordIn } from "../../facts/model.js";
import { fixedCell } from "../../flow/cells.js";
import type { LibraryValues } from "../../flow/evaluator.js";
import type { Invocation } from "../../flow/invocation.js";
import type { Foreign } from "../../flow/values.js";
import type { ClassInfo } from "../../link/hierarchy.js";
import { definitionsIn } from "../../link/names.js";
import { instanceOf, queried, rowsOf } from "../../rules/queries.js";

const MODEL = /^django\.(db\.models|contrib\.auth)\.[\w.]*(Model|User)$/;
const MANAGER = /^django\.(db\.models|contrib\.auth)\.[\w.]*(Model|User)\.objects$/;
const RELATION = /^django\.db\.models\.[\w.]*(ForeignKey|OneToOneField|(ManyToManyField))$/;
const SHORTCUT = /^django\.shortcuts\.a?get_(object|(list))_or_404$/;

export const djangoValues: LibraryValues = {
  twins: [
    [/^django\.utils\.module_loading\.import_string$/, "pkgutil.resolve_name"],
    [/^asgiref\.local\.Local$/, "threading.local"],
  ],
  member: (flow, model, name) => (MANAGER.test(name) ? rowsOf(flow, name, model) : undefined),
  call(name) {
    const [relation, shortcut] = [RELATION.exec(name), SHORTCUT.exec(name)];
    if (relation) return (it) => related(name, relation[2] !== undefined, it);
    return shortcut ? (it) => queried(name, shortcut[2] !== undefined, it) : undefined;
  },
};

function related(name: string, isMany: boolean, it: Invocation): Foreign | undefined {
  const model = relatedModel(it);
  if (!model) return undefined;
  const value = isMany ? rowsOf(it.flow, `${name}()`, model) : instanceOf(it.flow, model);
  return { is: "foreign", name: `${name}()`, behaviour: { described: fixedCell([value]) } };
}

/** A relation names its model, or gives "self", "Model" of its own app, or "app.Model". */
function relatedModel({ flow, file, call }: Invocation): ClassInfo | undefined {
  const target = call.args[0] ?? keywordIn(call, "to");
  const home = file.unitOf(call.statement);
  if (target === undefined || home.scope.kind !== "class") return undefined;
  const label = file.literal(target);
  if (label === "self") return flow.hierarchy.of(home);
  const [name = "", app = appOf(file.path)] = label?.split(".").reverse() ?? [];
  const found =
    label === null
      ? definitionsIn(flow.names.resolve(file, target))
      : flow.hierarchy
          .named(name)
          .map(({ definition }) => definition)
          .filter((each) => appOf(each.file.path) === app);
  const models = found
    .flatMap((each) => (each.scope.kind === "class" ? [flow.hierarchy.of(each)] : []))
    .filter((info) => label === null || info.foreignBases.some((base) => MODEL.test(base)));
  return models.length === 1 ? models[0] : undefined;
}

function appOf(path: string): string | undefined {
  return /([^/]*)\/?models(?:\.py$|\/)/.exec(path)?.[1];
}
