/** The query of an object-relational mapper gives instances of the model that it started from. */

import { words } from "../../contract/collections.js";
import { type Cell, fixedCell, NOTHING } from "../flow/cells.js";
import { tupleOf } from "../flow/container-methods.js";
import type { Evaluator } from "../flow/evaluator.js";
import { arg, type Invocation } from "../flow/invocation.js";
import type { Foreign, Value } from "../flow/values.js";
import type { ClassInfo } from "../link/hierarchy.js";

const NARROWS = words(`all alias annotate defer distinct exclude filter filter_by group_by join limit none offset only
  options order_by outerjoin prefetch_related reverse select_for_update select_related using where iterator aiterator`);
const PICKS = words(`get aget first afirst last alast create acreate latest earliest one one_or_none get_or_404
  first_or_404`);
const PICKS_OR_MAKES = words("get_or_create aget_or_create update_or_create aupdate_or_create");

/** A call whose first argument is a model or a query. */
export function queried(name: string, givesMany: boolean, it: Invocation): Cell {
  const { flow } = it;
  return flow.solver.map(arg(it, 0), (source) => {
    if (source.is === "class") return givesMany ? rowsOf(flow, `${name}()`, source.of) : instanceOf(flow, source.of);
    const rows = source.is === "foreign" && !givesMany ? source.behaviour?.contents : undefined;
    return rows?.items ?? flow.values.foreign(`${name}()`);
  });
}

export function instanceOf(flow: Evaluator, model: ClassInfo): Value {
  return flow.values.ofClass("instance", model, false);
}

/** Every narrowed query is one value under one name, so that narrowing in a loop ends. */
export function rowsOf(flow: Evaluator, name: string, model: ClassInfo): Foreign {
  const one = fixedCell([instanceOf(flow, model)]);
  const contents = flow.container("list", one);
  const query = (own: string): Foreign => ({
    is: "foreign",
    name: own,
    behaviour: {
      contents,
      attribute(method) {
        const picked = PICKS.has(method) ? one : PICKS_OR_MAKES.has(method) ? tupleOf(flow, [one, NOTHING]) : undefined;
        const result = NARROWS.has(method) ? narrowed : picked;
        return result && { is: "foreign", name: `${own}.${method}`, behaviour: { call: () => result } };
      },
    },
  });
  const narrowed = query(`${name}.filter()`);
  return query(name);
}
