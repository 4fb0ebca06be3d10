/** Notes all that a run reads from a tree, so that a later run can tell whether it would read the same. */
import { digestOf } from "../contract/digest.js";
import type { ListOptions } from "./listing.js";
import type { Tree } from "./tree.js";

type Question = ["list", exclude: string[]] | ["inside" | "bytes" | "firstLine" | "text", path: string];

/** Each question, with the digest of its answer. Contents decide, never sizes or times. */
export type Trace = [question: Question, answer: string][];

export function traced(tree: Tree): { tree: Tree; trace: Trace } {
  const trace: Trace = [];
  const note = <T>(question: Question, ask: () => T): T => {
    // Noted first, so that a question that throws leaves an answer that nothing can match.
    const entry: Trace[number] = [question, ""];
    trace.push(entry);
    const answer = ask();
    entry[1] = digestOfAnswer(answer);
    return answer;
  };
  return {
    trace,
    tree: {
      list: (options) => note(["list", options.exclude], () => tree.list(options)),
      inside: (folder) => note(["inside", folder], () => tree.inside(folder)),
      bytes: (path) => note(["bytes", path], () => tree.bytes(path)),
      firstLine: (path) => note(["firstLine", path], () => tree.firstLine(path)),
      text: (path) => note(["text", path], () => tree.text(path)),
    },
  };
}

/** As it would be if these files had been read with these texts. */
export function withTexts(trace: Trace, texts: ReadonlyMap<string, string>): Trace {
  return trace.map(([question, answer]) => {
    const text = question[0] === "text" ? texts.get(question[1]) : undefined;
    return [question, text === undefined ? answer : digestOfAnswer(text)];
  });
}

/** `wanted` must be the test with which the traced run listed files. */
export function stillHolds(trace: Trace, tree: Tree, wanted: ListOptions["wanted"]): boolean {
  return editsSince(trace, tree, wanted, new Set())?.length === 0;
}

/** The files among `allowed` whose bytes differ now. Null if anything else does. */
export function editsSince(
  trace: Trace,
  tree: Tree,
  wanted: ListOptions["wanted"],
  allowed: ReadonlySet<string>,
): string[] | null {
  const edited: string[] = [];
  try {
    for (const [[what, subject], answer] of trace) {
      const today = what === "list" ? tree.list({ wanted, exclude: subject }) : tree[what](subject);
      if (digestOfAnswer(today) === answer) continue;
      if (what !== "bytes" || !allowed.has(subject)) return null;
      edited.push(subject);
    }
    return edited;
  } catch {
    // The full run meets the same error, and reports it.
    return null;
  }
}

function digestOfAnswer(answer: unknown): string {
  const isContent = typeof answer === "object" && answer !== null && "bytes" in answer;
  return digestOf(isContent ? (answer.bytes as Buffer) : JSON.stringify(answer));
}
