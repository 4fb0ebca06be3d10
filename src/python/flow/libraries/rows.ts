/** A query of Django or SQLAlchemy gives instances of the model that it started from. */

import { keywordIn } from "../../facts/model.js";
import type { ClassInfo } from "../../link/hierarchy.js";
import { words } from "../../link/known-names.js";
import { definitionsIn } from "../../link/names.js";
import { type Cell, fixedCell, NOTHING } from "../cells.js";
import { tupleOf } from "../container-methods.js";
import type { Evaluator } from "../evaluator.js";
import { arg, type Invocation, type LibraryRule } from "../invocation.js";
import type { Foreign, Value } from "../values.js";

const DJANGO_MODEL = /^django\.(db\.models|contrib\.auth)\.[\w.]*(Model|User)$/;
const MANAGER =
  /^django\.(db\.models|contrib\.auth)\.[\w.]*(Model|User)\.objects$|^flask_sqlalchemy\..*\.Model\.query$/;
const RELATION = /^django\.db\.models\.[\w.]*(ForeignKey|OneToOneField|(ManyToManyField))$/;
const SHORTCUT = /^django\.shortcuts\.a?get_(object|(list))_or_404$/;
const SESSION_METHOD = /^(?:sqlalchemy|flask_sqlalchemy|sqlmodel)\..*[sS]ession.*\.(query|get)$/;

const NARROWS = words(`all alias annotate defer distinct exclude filter filter_by group_by join limit none offset only
  options order_by outerjoin prefetch_related reverse select_for_update select_related using where iterator aiterator`);
const PICKS = words(`get aget first afirst last alast create acreate latest earliest one one_or_none get_or_404
  first_or_404`);
const PICKS_OR_MAKES = words("get_or_create aget_or_create update_or_create aupdate_or_create");

/** `name` is that of a member that the model inherits from outside the project. */
export function managerOf(flow: Evaluator, model: ClassInfo, name: string): Foreign | undefined {
  return MANAGER.test(name) ? rowsOf(flow, name, model) : undefined;
}

export function queryRule(name: string): LibraryRule | undefined {
  const relation = RELATION.exec(name);
  if (relation) return (it) => related(name, relation[2] !== undefined, it);
  const shortcut = SHORTCUT.exec(name);
  const method = SESSION_METHOD.exec(name)?.[1];
  if (method === "query") return (it) => (it.call.args.length === 1 ? queried(name, true, it) : undefined);
  return shortcut || method ? (it) => queried(name, shortcut?.[2] !== undefined, it) : undefined;
}

function queried(name: string, givesMany: boolean, it: Invocation): Cell {
  const { flow } = it;
  return flow.solver.map(arg(it, 0), (source) => {
    if (source.is === "class") return givesMany ? rowsOf(flow, `${name}()`, source.of) : instanceOf(flow, source.of);
    const rows = source.is === "foreign" && !givesMany ? source.behaviour?.contents : undefined;
    return rows?.items ?? flow.values.foreign(`${name}()`);
  });
}

function instanceOf(flow: Evaluator, model: ClassInfo): Value {
  return flow.values.ofClass("instance", model, false);
}

/** Every narrowed query is one value under one name, so that narrowing in a loop ends. */
function rowsOf(flow: Evaluator, name: string, model: ClassInfo): Foreign {
  const one = fixedCell([instanceOf(flow, model)]);
  const contents = flow.container("list", one);
  const query = (own: string): Foreign => ({
    is: "foreign",
    name: own,
    behaviour: {
      contents,
      attribute(method) {
        const result = NARROWS.has(method)
          ? narrowed
          : PICKS.has(method)
            ? one
            : PICKS_OR_MAKES.has(method)
              ? tupleOf(flow, [one, NOTHING])
              : undefined;
        return result && { is: "foreign", name: `${own}.${method}`, behaviour: { call: () => result } };
      },
    },
  });
  const narrowed = query(`${name}.filter()`);
  return query(name);
}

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
    .filter((info) => label === null || info.foreignBases.some((base) => DJANGO_MODEL.test(base)));
  return models.length === 1 ? models[0] : undefined;
}

function appOf(path: string): string | undefined {
  return /([^/]*)\/?models(?:\.py$|\/)/.exec(path)?.[1];
}
