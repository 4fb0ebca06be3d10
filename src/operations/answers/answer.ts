/** What every answer to an agent shares: the room in its message, the status of the core, and its refusals. */

import type { Diagnostic } from "../../contract/diagnostic.js";
import { visible } from "../../contract/masking.js";
import { encodedBytes, LEAST_BUDGET } from "../../contract/message.js";
import type { Status } from "../../contract/pack.js";
import { shorten } from "../../contract/text.js";
import { skipWarnings } from "../certify/report.js";
import type { CurrentCore, Snapshot } from "../project/snapshot.js";

const LONGEST_SENTENCE = 400;
const ERROR_MARK = ',"isError":true';
const MOST_CHANGES = 5;

export interface Room {
  /** The bytes of the line when its text is empty. */
  envelope: number;
  /** The most bytes that the whole line may take. */
  limit: number;
}

export interface Answer {
  status: Status;
  text: string;
}

const ORIGINS: Record<CurrentCore["origin"], string> = {
  sealed: "The core is the sealed one, and it is true of today's source.",
  stale: "The sealed pack is stale, so this core was certified in memory. `kpack recertify` seals it.",
  broken: "The sealed pack fails its own checks, so this core was certified in memory. `kpack recertify` seals it.",
  absent: "There is no sealed pack, so this core was certified in memory. `kpack build` seals it.",
};

export function lineBytes(text: string, { envelope }: Room): number {
  return envelope + encodedBytes(text);
}

/** The lines that must follow a prefix. Each line ends in a newline. */
export function coreStatusText({ core, warnings }: Snapshot): string {
  const waiting = warnings.length === 1 ? "1 fact of a person's is" : `${warnings.length} facts of people's are`;
  return asLines([
    "# Today",
    ORIGINS[core.origin],
    `Core status: ${core.status.value}. Prefix: ${core.sealed?.pack.seal.prefix}`,
    ...(warnings.length > 0 ? [`${waiting} left out until reviewed; see \`kpack fact list\`.`] : []),
  ]);
}

/** The lines that follow the core's status, if there is room. */
export function observationsOf({ core, knowledge }: Snapshot): string[] {
  const skipped = skipWarnings(knowledge.project.skipped).map(({ message }) => message);
  return [...core.changes.slice(0, MOST_CHANGES), ...skipped.slice(0, MOST_CHANGES)].map(
    (line) => `- ${sentence(line)}`,
  );
}

/** The first diagnostic always, and as much of the rest as fits. */
export function diagnosticsText(label: string, diagnostics: readonly Diagnostic[], given: Room): string {
  // A refusal is marked as an error, and must also fit a caller's own lower budget.
  const room = { envelope: given.envelope + ERROR_MARK.length, limit: Math.min(given.limit, LEAST_BUDGET) };
  const [first = "", ...others] = diagnostics.flatMap(({ code, message, measured, notes = [], help }) => [
    `${label}[${code}]: ${sentence(message)}`,
    ...(measured ? [`measured: ${JSON.stringify(measured)}`] : []),
    ...(help ? [`help: ${sentence(help)}`] : []),
    ...notes.map((note) => `note: ${sentence(note)}`),
  ]);
  return withWhatFits(`${first}\n`, others, room);
}

/** Adds lines up to the first that does not fit. */
export function withWhatFits(text: string, lines: readonly string[], room: Room): string {
  return text + asLines(lines.slice(0, countThatFits(lines, room.limit - lineBytes(text, room))));
}

export function countThatFits(lines: readonly string[], bytes: number): number {
  let left = bytes;
  const over = lines.findIndex((line) => {
    left -= encodedBytes(`${line}\n`);
    return left < 0;
  });
  return over < 0 ? lines.length : over;
}

export function asLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** Control characters are spelled out before the cut, so that none takes more than three bytes in a message. */
function sentence(text: string): string {
  return shorten(visible(text), LONGEST_SENTENCE);
}
