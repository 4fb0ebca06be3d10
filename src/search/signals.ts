/** What suggests that a unit is the one that a task is about. All but `size` run from 0 to 1. */
export interface Signals {
  /** The task's words in its own text. */
  body: number;
  /** The same, by how rare each word is within its file. It tells apart units that share a subject. */
  local: number;
  /** The words of the task's first line in its own text. */
  title: number;
  /** The task's words in the top-level class or function that holds it. */
  family: number;
  file: number;
  /** The task's words in its name, in the name of what holds it, and in its path. */
  name: number;
  outer: number;
  path: number;
  /** Its very name is in the task. It counts less the more units share it. */
  named: number;
  namedInTitle: number;
  outerNamed: number;
  /** The task writes it with its class or module, as in `Store.load`. */
  qualified: number;
  fileNamed: number;
  /** It is a frame of a stack trace; 1 for the last. */
  frame: number;
  /** One of the best matches calls it. Reports name the public function, and fixes change what that calls. */
  called: number;
  /** The task quotes it word for word. */
  quoted: number;
  /** The logarithm of its statements: more code, more that can be wrong. */
  size: number;
  /** It is a class or a module, whose own code seldom does the work. */
  declaration: number;
}

/** Log-odds, from a softmax fit to real bug reports and the functions that their fixes changed, then rounded. */
const WEIGHTS: Signals = {
  body: 1.5,
  local: 2,
  title: 0.75,
  family: 1.75,
  file: 0.5,
  name: 2,
  outer: 1.5,
  path: 1,
  named: 0.5,
  namedInTitle: 0.5,
  outerNamed: 0.75,
  qualified: 1,
  fileNamed: 1.5,
  frame: 1,
  called: 1,
  quoted: 2,
  size: 1.25,
  declaration: -3,
};
const NAMES = Object.keys(WEIGHTS) as (keyof Signals)[];

export function scoreOf(signals: Signals): number {
  return NAMES.reduce((score, name) => score + WEIGHTS[name] * signals[name], 0);
}

/** The signals of many units, which take far less memory in this way. */
export type Columns = Record<keyof Signals, Float64Array>;

export function scoresOf(columns: Columns): Float64Array {
  const scores = new Float64Array(columns.body.length);
  for (const name of NAMES) {
    addScaled(scores, columns[name], WEIGHTS[name]);
  }
  return scores;
}

function addScaled(sums: Float64Array, column: Float64Array, weight: number): void {
  for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] as number) + weight * (column[at] as number);
}

export function signalsAt(columns: Columns, at: number): Signals {
  const signals = { ...WEIGHTS };
  for (const name of NAMES) signals[name] = columns[name][at] ?? 0;
  return signals;
}
