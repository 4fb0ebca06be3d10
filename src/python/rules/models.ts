import { MAJOR, MINOR } from "../../model/findings.js";
import type { Constants } from "../constants/constants.js";
import type { Folded } from "../constants/folded.js";
import type { Binding } from "../facts/model.js";
import { type Expr, row } from "../facts/model.js";
import type { Program } from "../graph/program.js";
import { foreignName } from "../graph/sites.js";
import type { ClassInfo } from "../link/hierarchy.js";
import type { Definition } from "../link/source-file.js";
import { shownText } from "../text/quote.js";
import type { CodeRule } from "./rule.js";

interface Mapper {
  base: RegExp;
  field: RegExp;
  /** The class that sets the two options below. */
  options(model: Definition): Definition | undefined;
  table: string;
  abstract: string;
  isSchema?(unit: Definition, base: string): boolean;
  /** Whether the class has no rows of its own, although no option says so. */
  isBase?(type: ClassInfo, program: Program): boolean;
}

/** A class that an object-relational mapper stores: its header proves it, and its fields are worth quoting. */
export function modelRule(id: string, mapper: Mapper): CodeRule {
  return {
    id,
    role: "persistence",
    *find({ unit, program, sites }) {
      if (unit.kind !== "class") return;
      const base = program.hierarchy.of(unit).foreignBases.find((name) => mapper.base.test(name));
      if (base === undefined || mapper.isSchema?.(unit, base)) return;
      const highlights = sites.filter((site) => foreignName(site, mapper.field)).map(({ statement }) => statement);
      const options = mapper.options(unit);
      const [table, abstract] = [valueIn(options, mapper.table), valueIn(options, mapper.abstract)];
      if (highlights.length === 0 && table?.is !== "text") return;
      // An option that is computed may be either.
      if (abstract && abstract.is !== "constant") return;
      const isAbstract = abstract?.text === "True" || mapper.isBase?.(program.hierarchy.of(unit), program);
      if (isAbstract && highlights.length === 0) return;
      const target = table?.is === "text" && table.holes.length === 0 ? shownText(table.text) : undefined;
      const effect = { kind: "model", action: isAbstract ? "abstract" : "stored", target } as const;
      yield { effect, statements: [unit.header], weight: isAbstract ? MINOR : MAJOR, highlights };
    },
  };
}

function valueIn(type: Definition | undefined, name: string): Expr | undefined {
  const binding = type?.file.members(type.index).get(name)?.at(-1);
  return binding === undefined ? undefined : type?.file.facts.expressions[row(type.file.facts.bindings, binding).value];
}

/** A class's own variable or method, with the bindings that hold when its body has run. */
export interface ClassMember {
  owner: Definition;
  name: string;
  binding: Binding;
}

/** Each name once, as the first of the classes defines it. Those of later classes, which are bases, come first. */
export function membersOf(classes: readonly ClassInfo[]): ClassMember[] {
  const found = new Map<string, ClassMember>();
  for (const { definition: owner, members } of classes.toReversed()) {
    const bindings = [...members.values()].flatMap((own) => own.slice(-1)).sort((a, b) => a - b);
    for (const binding of bindings.map((index) => row(owner.file.facts.bindings, index)))
      found.set(binding.name, { owner, name: binding.name, binding });
  }
  return [...found.values()];
}

/** What a class itself, and none of its bases, gives to a name. */
export function ownValue(constants: Constants, type: Definition | undefined, name: string): Folded | undefined {
  const binding = type?.file.members(type.index).get(name)?.at(-1);
  return type && binding !== undefined
    ? constants.fold(type.file, row(type.file.facts.bindings, binding).value)
    : undefined;
}
