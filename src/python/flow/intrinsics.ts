/** The functions of Python itself whose results are made of their arguments, or which call them. */

import { firstOf, words } from "../../contract/collections.js";
import { argumentsIn, keywordIn, NONE } from "../facts/model.js";
import type { ClassInfo } from "../link/hierarchy.js";
import { definitionsIn } from "../link/names.js";
import { makesTuple } from "../link/records.js";
import { type Cell, fixedCell, NOTHING, type Outcome } from "./cells.js";
import { tupleOf, update } from "./container-methods.js";
import type { Evaluator } from "./evaluator.js";
import { holder, holderRule } from "./holders.js";
import {
  allArgs,
  arg,
  argumentsAfter,
  callOnward,
  type Intrinsic,
  type Invocation,
  type LibraryRule,
  named,
  spreadOut,
} from "./invocation.js";
import { classesMadeBy } from "./metaclasses.js";
import { namedTupleClass } from "./named-tuples.js";
import { namespaceRule } from "./namespaces.js";
import { awaited, elementsOf, entered } from "./protocols.js";
import { TEXT, type Value } from "./values.js";

function listOf({ flow }: Invocation, iterable: Cell): Value {
  return flow.container("list", elementsOf(flow, iterable));
}

/** The items, once a test or a sort key has been called on them. */
function afterCalling({ flow }: Invocation, callee: Cell, items: Cell): Cell {
  flow.calls.apply(callee, [items]);
  return items;
}

function tuples({ flow }: Invocation, parts: Cell[]): Value {
  return flow.container("list", fixedCell([tupleOf(flow, parts)]));
}

function callBare({ call, callWith }: Invocation, callee: Cell): Cell {
  return callWith(callee, { ...call, args: [], keywords: [], spreadAt: NONE, decorates: NONE });
}

const RULES: [names: string, Intrinsic][] = [
  [
    "builtins.bool builtins.isinstance builtins.issubclass builtins.hasattr builtins.callable builtins.object builtins.print",
    () => NOTHING,
  ],
  [
    `builtins.list builtins.tuple builtins.set builtins.frozenset builtins.reversed builtins.iter
    collections.deque weakref.WeakSet itertools.islice itertools.cycle random.sample random.choices`,
    (it) => listOf(it, arg(it, 0)),
  ],
  [
    "builtins.filter itertools.filterfalse itertools.takewhile itertools.dropwhile",
    (it) => it.flow.container("list", afterCalling(it, arg(it, 0), elementsOf(it.flow, arg(it, 1)))),
  ],
  [
    "builtins.sorted",
    (it) => it.flow.container("list", afterCalling(it, named(it, "key"), elementsOf(it.flow, arg(it, 0)))),
  ],
  ["builtins.map", (it) => it.flow.container("list", it.flow.calls.apply(arg(it, 0), itemsOfEach(it, 1)))],
  ["itertools.chain", (it) => listOf(it, spreadOut(it))],
  ["itertools.chain.from_iterable", (it) => listOf(it, elementsOf(it.flow, arg(it, 0)))],
  ["builtins.enumerate", (it) => tuples(it, [NOTHING, elementsOf(it.flow, arg(it, 0))])],
  ["builtins.zip itertools.zip_longest itertools.product", zipped],
  ["builtins.next", (it) => it.flow.solver.union([elementsOf(it.flow, arg(it, 0), true), arg(it, 1)])],
  ["builtins.min builtins.max random.choice", pickOne],
  ["builtins.dict collections.OrderedDict weakref.WeakValueDictionary weakref.WeakKeyDictionary", makeDict],
  ["collections.defaultdict", makeDefaultDict],
  [
    `copy.copy copy.deepcopy weakref.proxy
    functools.update_wrapper functools.wraps() functools.cache functools.lru_cache() types.MappingProxyType asyncio.run`,
    (it) => arg(it, 0),
  ],
  ["contextlib.closing", (it) => ({ is: "context", result: arg(it, 0), closer: "close" })],
  ["contextlib.aclosing", (it) => ({ is: "context", result: arg(it, 0), closer: "aclose" })],
  ["contextlib.nullcontext", (it) => (it.call.args.length > 0 ? { is: "context", result: arg(it, 0) } : NOTHING)],
  ["builtins.staticmethod", (it) => ({ is: "partial", callee: arg(it, 0), filled: 0 })],
  ["builtins.classmethod", (it) => ({ is: "partial", callee: arg(it, 0), filled: 1 })],
  ["weakref.ref", (it) => ({ is: "lambda", result: arg(it, 0), parameters: [] })],
  [
    "contextlib.ExitStack().enter_context contextlib.AsyncExitStack().enter_async_context",
    (it) => entered(it.flow, arg(it, 0)),
  ],
  [
    "importlib.import_module builtins.__import__ pkgutil.resolve_name",
    ({ file, call }) => ({ is: "unknown", reason: "imported-by-name", origin: { file, call }, steps: [] }),
  ],
  ["builtins.getattr", getAttribute],
  ["builtins.globals builtins.locals", (it) => it.flow.container("dict", computedName(it))],
  ["builtins.eval", ({ flow }) => flow.values.unknown("computed-name")],
  ["builtins.super", superOf],
  ["builtins.type", typeOf],
  ["builtins.object.__new__ builtins.object().__new__", (it) => instancesOf(it.flow, arg(it, 0))],
  ["builtins.tuple.__new__ builtins.frozenset.__new__", immutableCollection],
  [
    "builtins.str.__new__ builtins.bytes.__new__ builtins.int.__new__ builtins.float.__new__ builtins.dict.__new__ builtins.list.__new__",
    (it) => instancesOf(it.flow, arg(it, 0)),
  ],
  ["builtins.type.__new__ builtins.type().__new__", madeClass],
  ["dataclasses.replace copy.replace", replaced],
  ["dataclasses.field", fieldDefault],
  ["heapq.heappush heapq.heappushpop heapq.heapreplace bisect.insort bisect.insort_left bisect.insort_right", inserted],
  ["heapq.heappop", (it) => elementsOf(it.flow, arg(it, 0))],
  [
    "heapq.nsmallest heapq.nlargest",
    (it) => it.flow.container("list", afterCalling(it, named(it, "key"), elementsOf(it.flow, arg(it, 1)))),
  ],
  ["itertools.groupby", grouped],
  ["builtins.dict.fromkeys collections.OrderedDict.fromkeys", fromKeys],
  [
    "builtins.property",
    (it) => ({ is: "property", result: callBare(it, it.flow.solver.union([arg(it, 0), named(it, "fget")])) }),
  ],
  ["typing.cast typing_extensions.cast", (it) => it.flow.annotated(it.file, it.call.args[0] ?? NONE) ?? arg(it, 1)],
  ["functools.partial", partial],
  ["functools.partialmethod", partialMethod],
  ["asyncio.gather", gathered],
  ["asyncio.wait_for asyncio.shield", (it) => awaited(it.flow, arg(it, 0))],
  ["concurrent.futures.as_completed", (it) => listOf(it, arg(it, 0))],
  ["asyncio.to_thread", (it) => callOnward(it, 0)],
];
const INTRINSICS = new Map(
  RULES.flatMap(([names, rule]) => [...words(names)].map((name): [string, Intrinsic] => [name, rule])),
);

const SCALAR_RESULTS =
  /^builtins\.(str|repr|bytes|int|float|len|format|chr|unicode)$|^builtins\.str\(\)\.|^os\.path\.\w+$/;
/** Functions that call their first argument, or their second, with the arguments after it. */
const SCHEDULERS =
  /^atexit\.register$|^(?:asyncio|concurrent|contextlib)\..*\.(?:submit|callback|call_soon\w*|(call_later|call_at|run_in_executor))$/;

const UNBOUND_METHOD = /^builtins\.(?:list|dict|set)\.(\w+)$/;
const NEVER_CALLS_BACK = /^(builtins|inspect|functools|typing|logging|warnings)\./;

/** What a call of this name does. Telling takes many tests, so the caller should keep the answer. */
export function ruleFor(name: string, { libraries, names }: Evaluator): Intrinsic {
  const known = INTRINSICS.get(names.standard(name));
  if (known) return known;
  const library: LibraryRule | undefined = makesTuple(name)
    ? (it) => namedTupleClass(name, it)
    : (holderRule(name) ?? namespaceRule(name, names) ?? firstOf(libraries, ({ call }) => call?.(name)));
  const other = otherRule(name);
  return library ? (it) => library(it) ?? other(it) : other;
}

function otherRule(name: string): Intrinsic {
  if (SCALAR_RESULTS.test(name)) return ({ flow }) => flow.values.foreign(TEXT);
  const unbound = UNBOUND_METHOD.exec(name)?.[1];
  if (unbound) return (it) => callUnbound(it, unbound);
  const scheduler = SCHEDULERS.exec(name);
  const takesCode = !scheduler && !NEVER_CALLS_BACK.test(name);
  const made = `${name}()`;
  return (it) => {
    const { flow, file, call } = it;
    if (scheduler) {
      const result = callOnward(it, scheduler[1] ? 1 : 0);
      if (name.endsWith(".submit")) return holder(flow, made, result);
    }
    // `Thread(target=f, args=(a, b))`, and all that copy its signature.
    const target = keywordIn(call, "target");
    const args = keywordIn(call, "args");
    if (target !== undefined && args !== undefined)
      it.callWith(flow.cellOf(file, target), { ...call, args: [args], keywords: [], spreadAt: 0, decorates: NONE });
    else if (takesCode && call.decorates === NONE) escapeCallbacks(it);
    return flow.values.foreign(made);
  };
}

function fieldDefault(it: Invocation): Cell {
  return it.flow.solver.union([
    named(it, "default"),
    callBare(it, named(it, "default_factory")),
    callBare(it, named(it, "factory")),
  ]);
}

/** Code outside the project calls a function that it is given with arguments of its own. */
function escapeCallbacks({ flow, file, call }: Invocation): void {
  for (const id of argumentsIn(call)) {
    const expr = file.expr(id);
    const isMethod = expr.is === "attribute" && flow.hierarchy.defining(expr.name).length > 0;
    if (!isMethod && definitionsIn(flow.names.resolve(file, id)).length === 0) continue;
    flow.solver.flow(flow.cellOf(file, id), (value) => {
      if (value.is === "function") flow.calls.escape(value.definition);
    });
  }
}

/** The items of each positional argument, from position `from` on. */
function itemsOfEach(it: Invocation, from = 0): Cell[] {
  const iterables = allArgs(it).slice(from);
  return iterables.map((each) => elementsOf(it.flow, each));
}

function computedName({ file, call }: Invocation): Cell {
  return fixedCell([{ is: "unknown", reason: "computed-name", origin: { file, call }, steps: [] }]);
}

function gathered(it: Invocation): Value {
  if (it.call.spreadAt !== NONE) return it.flow.container("list", awaited(it.flow, spreadOut(it)));
  const results = allArgs(it).map((each) => awaited(it.flow, each));
  return tupleOf(it.flow, results);
}

function pickOne(it: Invocation): Cell {
  const { solver } = it.flow;
  const choices = it.call.args.length === 1 ? elementsOf(it.flow, arg(it, 0)) : solver.union(allArgs(it));
  return solver.union([afterCalling(it, named(it, "key"), choices), named(it, "default")]);
}

function makeDict(it: Invocation): Value {
  const dict = it.flow.container("dict");
  update(dict, it);
  return dict;
}

function makeDefaultDict(it: Invocation): Value {
  const dict = it.flow.container("dict", callBare(it, arg(it, 0)));
  update(dict, { ...it, call: argumentsAfter(it.call, 0) });
  return dict;
}

/** `list.append(self, item)`, as a subclass writes it. */
function callUnbound(it: Invocation, method: string): Cell {
  const { flow, call } = it;
  const bound = flow.solver.map(arg(it, 0), (value) => {
    const container = value.is === "instance" ? flow.backing.of(value.of) : value;
    return container?.is === "container" ? container.method(method) : flow.values.unknown("untraced-value");
  });
  return it.callWith(bound, argumentsAfter(call, 0));
}

function partialMethod(it: Invocation): Value {
  const { call } = it;
  const method = fixedCell([{ is: "partial", callee: arg(it, 0), filled: 1 }]);
  it.callWith(method, argumentsAfter(call, 0));
  return { is: "partial", callee: arg(it, 0), filled: call.args.length };
}

function partial(it: Invocation): Value {
  callOnward(it, 0);
  return { is: "partial", callee: arg(it, 0), filled: Math.max(0, it.call.args.length - 1) };
}

export function instancesOf(flow: Evaluator, classes: Cell): Cell {
  return flow.solver.map(classes, (value) =>
    value.is === "class"
      ? flow.values.ofClass("instance", value.of, value.exact)
      : flow.values.unknown("untraced-value"),
  );
}

function typeOf(it: Invocation): Cell {
  const { solver, values } = it.flow;
  if (it.call.args.length !== 1) {
    // `type(name, bases, members)` makes some subclass of its bases.
    return solver.map(elementsOf(it.flow, arg(it, 1)), (base) =>
      base.is === "class" ? values.ofClass("class", base.of, false) : values.unknown("untraced-value"),
    );
  }
  return solver.map(arg(it, 0), (value) => {
    if (value.is === "instance") return values.ofClass("class", value.of, value.exact);
    return value.is === "unknown" || value.is === "foreign" ? values.unknown("untraced-value") : NOTHING;
  });
}

function getAttribute(it: Invocation): Cell {
  const { flow, file, call } = it;
  const literal = file.literal(call.args[1]);
  const found = literal === null ? computedName(it) : flow.attributes.ofAny(arg(it, 0), literal);
  return flow.solver.either(arg(it, 2), found);
}

function superOf(it: Invocation): Outcome {
  const { flow, call } = it;
  if (call.args.length > 0)
    return flow.solver.map(arg(it, 0), (value) => (value.is === "class" ? flow.values.super(value.of) : NOTHING));
  const owner = classAround(it);
  return owner ? flow.values.super(owner) : NOTHING;
}

function classAround({ flow, file, call }: Invocation): ClassInfo | null {
  let owner = file.unitOf(call.statement).parent;
  while (owner && owner.scope.kind !== "class") owner = owner.parent;
  return owner && flow.hierarchy.of(owner);
}

function madeClass(it: Invocation): Outcome {
  const metaclass = classAround(it);
  return metaclass?.made.length ? classesMadeBy(it.flow, metaclass) : it.flow.values.unknown("untraced-value");
}

/** An immutable collection gets its items when it is made. */
function immutableCollection(it: Invocation): Cell {
  const { flow, call } = it;
  const given = call.spreadAt === 1 ? elementsOf(flow, arg(it, 1)) : arg(it, 1);
  flow.solver.flow(arg(it, 0), (type) => {
    const container = type.is === "class" && flow.backing.of(type.of);
    if (container) flow.solver.flow(elementsOf(flow, given), container.slot(null));
  });
  return instancesOf(flow, arg(it, 0));
}

function replaced(it: Invocation): Cell {
  const { flow, file, call } = it;
  flow.solver.flow(arg(it, 0), (record) => {
    if (record.is !== "instance") return;
    for (const [name, value] of call.keywords)
      flow.solver.flow(flow.cellOf(file, value), flow.attributes.slot(record, name));
  });
  return arg(it, 0);
}

function inserted(it: Invocation): Cell {
  const { solver } = it.flow;
  solver.flow(arg(it, 0), (list) => {
    if (list.is === "container") solver.flow(arg(it, 1), list.slot(null));
  });
  return elementsOf(it.flow, arg(it, 0));
}

function grouped(it: Invocation): Value {
  const { flow } = it;
  const items = elementsOf(flow, arg(it, 0));
  const key = flow.solver.union([arg(it, 1), named(it, "key")]);
  return tuples(it, [
    key === NOTHING ? items : flow.calls.apply(key, [items]),
    fixedCell([flow.container("list", items)]),
  ]);
}

function fromKeys(it: Invocation): Value {
  const dict = it.flow.container("dict", arg(it, 1));
  it.flow.solver.flow(elementsOf(it.flow, arg(it, 0)), dict.keys);
  return dict;
}

/** `zip(*rows)` gives the columns, which are not told apart. */
function zipped(it: Invocation): Value {
  const { flow, call } = it;
  if (call.spreadAt === NONE) return tuples(it, itemsOfEach(it));
  return flow.container("list", fixedCell([listOf(it, spreadOut(it))]));
}
