/** Which branches of a script may be taken, and what each is for. */

import { isForDevelopment } from "../files/kinds.js";
import { type Statement, TESTS } from "./script.js";
import { type Bindings, evaluate } from "./words.js";

export interface Branch {
  /** Undefined if only the run can tell. */
  isTaken: boolean | undefined;
  label: string | null;
  isForDevelopment: boolean;
  body: Statement[];
}

export function caseBranches({ subject, branches }: Extract<Statement, { is: "case" }>, bindings: Bindings): Branch[] {
  const { value, isCertain } = evaluate(subject.text, bindings);
  const matches = (pattern: string): boolean | undefined => {
    const [, start = "", star, end = ""] = /^([^*?[$]*)(\*?)([^*?[$]*)$/.exec(pattern) ?? [];
    if (pattern === "*") return true;
    if (!isCertain || star === undefined) return undefined;
    return star ? value.startsWith(start) && value.endsWith(end) : value === pattern;
  };
  return branches.map(({ patterns, body }) => {
    const results = patterns.map(matches);
    const isTaken = results.includes(true) || (results.includes(undefined) ? undefined : false);
    return { isTaken, label: labelOf(patterns[0] ?? ""), isForDevelopment: patterns.every(isForDevelopment), body };
  });
}

/** Understands one comparison of two words, and one test of whether a word is empty. */
export function judgeTest(test: readonly Statement[], bindings: Bindings): Omit<Branch, "body"> {
  const [only, other] = test;
  const open = { isTaken: only ? undefined : true, label: null, isForDevelopment: false };
  if (only?.is !== "command" || other || only.isNegated || !TESTS.has(only.tokens[0]?.text ?? "")) return open;
  const texts = only.tokens.slice(1).flatMap(({ text }) => (/^\]\]?$/.test(text) ? [] : [text]));
  const [left, middle, right, more] = texts.map((text) => evaluate(text, bindings));
  if (!left || !middle || more) return open;
  if (!right) {
    if (!/^-[zn]$/.test(left.value)) return open;
    if (middle.isCertain) return { ...open, isTaken: (middle.value === "") === (left.value === "-z") };
    return { ...open, isForDevelopment: left.value === "-n" && isForDevelopment(texts[1] ?? "") };
  }
  if (!/^(==?|!=)$/.test(middle.value) || /[*?]/.test(right.value)) return open;
  const isEquality = middle.value !== "!=";
  if (left.isCertain && right.isCertain) return { ...open, isTaken: (left.value === right.value) === isEquality };
  if (!isEquality) return { ...open, isForDevelopment: /^prod/i.test(right.value) };
  const isSwitch = /^(1|true|yes|on)$/i.test(right.value);
  return {
    ...open,
    label: labelOf(texts[2] ?? ""),
    isForDevelopment: isForDevelopment(isSwitch ? (texts[0] ?? "") : right.value),
  };
}

/** A value that could name a process. */
function labelOf(written: string): string | null {
  const value = written.replace(/["']/g, "");
  return /^(?!(true|false|yes|no|on|off|prod\w*|staging)$)[a-z][a-z_-]+$/i.test(value) ? value : null;
}
