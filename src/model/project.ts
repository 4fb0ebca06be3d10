/** All that the analysis may ask of a language's front end. */

import type { SkippedFile } from "../contract/diagnostic.js";
import type { Role } from "../contract/vocabulary.js";
import type { CallSite, Link, Links } from "./calls.js";
import type { StatementTrait, UnitCode } from "./code.js";
import type { FoundEntries } from "./entries.js";
import type { Finding, Registration } from "./findings.js";
import type { CodeInventory } from "./inventory.js";
import type { UnitFinder } from "./unit-finder.js";
import type { Area, CodeFile, Unit } from "./units.js";

/** A place that a text names: a file, or a frame of a stack trace. */
export interface Mention {
  path: string;
  unit: string | null;
  /** Null unless it lies inside the unit today. */
  line: number | null;
}

/** A project under a user's settings, as far as it is known without following a call. */
export interface Project {
  readonly language: string;
  /** From its manifest. */
  readonly name: string | null;
  /** The digest of all that was read. */
  readonly snapshot: string;
  /** By path. */
  readonly files: readonly CodeFile[];
  /** The files that are no tests, examples or vendored code. */
  readonly product: readonly CodeFile[];
  readonly skipped: readonly SkippedFile[];
  readonly finder: UnitFinder;
  file(path: string): CodeFile | undefined;
  unit(id: string): Unit | undefined;
  code(unit: Unit): UnitCode;
  /** `product` for each file that may enter the core, which includes those that the settings name. */
  areaOf(file: CodeFile): Area;
  /** The name by which other code imports a file, outermost part first. */
  importPath(file: CodeFile): string[];
  /** A unit's lines as they are laid out in the file, with credentials masked and control characters spelled out. */
  listing(unit: Unit): string[];
  /** In the order of the text. */
  mentions(text: string): Mention[];
  isTest(unit: Unit): boolean;
  /** The calls that tests make of a unit, surest first. `named` where only a method's name and class match. */
  testCalls(unit: Unit): Link[];
  /** Follows the calls, once. With `all`, tests and examples are followed too, after the rest and without changing it. */
  link(scope: "core" | "all"): SemanticModel;
}

/** What comes of following a project's calls. */
export interface SemanticModel {
  readonly links: Links;
  readonly registrations: readonly Registration[];
  readonly entries: FoundEntries;
  readonly inventory: CodeInventory;
  isLinked(file: CodeFile): boolean;
  /** What is run when a file is loaded: the files that it imports, and the paths of those that were skipped. */
  loadedWith(file: CodeFile): { files: CodeFile[]; skipped: string[] };
  sites(unit: Unit): readonly CallSite[];
  /** Whether the user's settings say what a call reaches. */
  isDeclared(site: CallSite): boolean;
  /** Whether a call starts none of its target's code, as that of a coroutine which is never awaited. */
  isInert(link: Link): boolean;
  /** What may run because this unit does, though no call says so: a nested function, or a method that a framework calls. */
  impliedBy(unit: Unit): Unit[];
  /** The functions that the project's own decorators put around a unit. */
  wrappersOf(unit: Unit): Unit[];
  /** Whether the language's own strings or containers have a method of this name. */
  isBuiltinMethod(name: string): boolean;
  isContextManager(unit: Unit): boolean;
  /** Whether the target of an unknown call may stand in the part of a file that could not be parsed. */
  mayBeMisread(site: CallSite): boolean;
  /** Whether a call out of the project may write durable state, although no rule proves it. */
  mayWrite(site: CallSite): boolean;
  statementTraits(unit: Unit): Iterable<[statement: number, trait: StatementTrait]>;
  /** What the rules for these roles, or else all rules, find in a unit's own code. */
  rulesFor(roles?: readonly Role[]): (unit: Unit) => Finding[];
  /** The resources that a unit acquires by constructing a class of the project that keeps them. */
  componentsOpenedBy(unit: Unit): Finding[];
}

export function mayEnterCore(project: Project, { file }: Unit): boolean {
  return project.areaOf(file) === "product";
}
