import { put } from "../../contract/collections.js";
import { MAJOR, MINOR, NOTABLE } from "../../model/findings.js";
import type { Site } from "../graph/sites.js";
import type { ClassInfo } from "../link/hierarchy.js";
import type { Definition } from "../link/source-file.js";
import type { CodeRule } from "../rules/rule.js";

/** Calls a value that was only ever seen to be one of the project's classes. Does not prove which. */
export const buildsChosenClass: CodeRule = {
  id: "builds-chosen-class",
  role: "assembly",
  *find(code) {
    for (const site of code.sites) {
      const { verdict } = site;
      if (verdict.is !== "unknown" || !choosesClass(site) || code.statement(site.statement).kind === "raise") continue;
      const weight = verdict.candidates.length > 1 ? MAJOR : NOTABLE;
      yield { effect: { kind: "build", action: "chosen-class" }, weight, level: "inferred", site };
    }
  },
};

export function choosesClass({ verdict }: Site): boolean {
  if (verdict.is !== "unknown" || !verdict.traced) return false;
  return verdict.candidates.length > 0 && verdict.candidates.every(({ kind }) => kind === "class");
}

/** Constructs a class of the project that has behaviour. Exceptions and plain records are not components. */
export const buildsComponent: CodeRule = {
  id: "builds-component",
  role: "assembly",
  *find(code) {
    for (const site of code.sites) {
      const type = site.verdict.is === "class" && site.verdict.type;
      if (!type || type.isException || code.statement(site.statement).kind === "raise") continue;
      const methods = type.methods.filter(({ name }) => !name.startsWith("__") || name === "__call__").length;
      if (methods === 0) continue;
      const isKept = code.stores.some(({ statement }) => statement === site.statement);
      const weight = methods < 3 ? MINOR : isKept ? MAJOR : NOTABLE;
      yield { effect: { kind: "build", action: "component", name: type.definition.name }, weight, site };
    }
  },
};

const settingsReaders = new WeakMap<ClassInfo, boolean>();

/** Constructs a class of the project that has a method which parses settings or the command line. */
export const buildsSettings: CodeRule = {
  id: "builds-settings",
  role: "config",
  *find({ sites, index }, callsIn) {
    const parses = (method: Definition): boolean =>
      callsIn(index.of(method)).some(({ effect }) => effect.kind === "parse-settings");
    for (const site of sites) {
      const type = site.verdict.is === "class" && site.verdict.type;
      if (!type || !(settingsReaders.get(type) ?? put(settingsReaders, type, type.methods.some(parses)))) continue;
      yield { effect: { kind: "setting", action: "reader", name: type.definition.name }, weight: NOTABLE - 0.5, site };
    }
  },
};
