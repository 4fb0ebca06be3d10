/** A class that `namedtuple` makes. All its instances share one tuple. */
import { isSpread } from "../facts/model.js";
import { fieldsListedIn } from "../link/records.js";
import { type Cell, fixedCell } from "./cells.js";
import { arg, type Invocation, named } from "./invocation.js";
import { elementsOf } from "./protocols.js";
import type { Foreign } from "./values.js";

export function namedTupleClass(maker: string, made: Invocation): Foreign | undefined {
  const { flow } = made;
  const fields = fieldsListedIn(made.file, made.call);
  if (!fields) return undefined;
  const contents = flow.container("tuple", elementsOf(flow, named(made, "defaults")));
  const untraced = fixedCell([flow.values.unknown("untraced-value")]);
  const fill = (it: Invocation): Foreign => {
    fields.forEach((field, position) => {
      const given = isSpread(it.call) ? untraced : flow.solver.union([arg(it, position), named(it, field)]);
      flow.solver.flow(given, contents.slot(String(position)));
    });
    return instance;
  };
  const make = (it: Invocation): Foreign => {
    flow.solver.flow(elementsOf(flow, arg(it, 0)), contents.slot(null));
    return instance;
  };
  const attribute = (name: string): Cell | Foreign | undefined => {
    if (fields.includes(name)) return contents.read(String(fields.indexOf(name)));
    const call = name === "_replace" ? fill : name === "_make" ? make : undefined;
    return call && { is: "foreign", name: `${maker}().${name}`, behaviour: { call } };
  };
  const instance: Foreign = { is: "foreign", name: `${maker}()()`, behaviour: { attribute, contents } };
  return { is: "foreign", name: `${maker}()`, behaviour: { attribute, call: fill } };
}
