/**
 * The signs that a unit is the one that a task is about, each with its weight. The weights are log-odds, from a
 * softmax fit to real bug reports and the functions that their fixes changed, then rounded.
 */
const WEIGHTS = {
  /** The task's words in the unit's own text. */
  body: 1.5,
  /** The same, by how rare each word is within its file. It tells apart units that share a subject. */
  local: 2,
  /** The words of the task's first line in its own text. */
  title: 0.75,
  /** The task's words in the top-level class or function that holds it. */
  family: 1.75,
  file: 0.5,
  /** The task's words in its name, in the name of what holds it, and in its path. */
  name: 2,
  outer: 1.5,
  path: 1,
  /** The unit's very name is in the task, which counts less the more units share it. */
  named: 0.5,
  namedInTitle: 0.5,
  outerNamed: 0.75,
  /** The task writes the unit with its class or module, as in `Store.load`. */
  qualified: 1,
  fileNamed: 1.5,
  /** The unit is a frame of a stack trace; 1 for the last. */
  frame: 1,
  /** One of the best matches calls the unit. Reports name the public function, and fixes change what that calls. */
  called: 1,
  /** The task quotes the unit word for word. */
  quoted: 2,
  /** The logarithm of the unit's statements: more code, more that can be wrong. */
  size: 1.25,
  /** The unit is a class or a module, whose own code seldom does the work. */
  declaration: -3,
};

/** A unit's value for each signal. All but `size` run from 0 to 1. */
export type Signals = Record<keyof typeof WEIGHTS, number>;

const NAMES = Object.keys(WEIGHTS) as (keyof Signals)[];

export function scoreOf(signals: Signals): number {
  return NAMES.reduce((score, name) => score + WEIGHTS[name] * signals[name], 0);
}

/** The signals of many units, which take far less memory in this way. */
export type Columns = Record<keyof Signals, Float64Array>;

export function scoresOf(columns: Columns): Float64Array {
  const scores = new Float64Array(columns.body.length);
  for (const name of NAMES) addScaled(scores, columns[name], WEIGHTS[name]);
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
