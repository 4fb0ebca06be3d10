/** The obligation of each declared process that runs the project's code. It cites no line, and so takes no slot. */

import { digestOf } from "../../contract/digest.js";
import { shortName } from "../../contract/ids.js";
import { visible } from "../../contract/masking.js";
import { shorten } from "../../contract/text.js";
import { type Entry, entryId, type Process } from "../../model/entries.js";
import { type Claim, type Context, EvidenceBuilder, type Requirement } from "./evidence-builder.js";

/** core.md names each entry and each open obligation, so these many are all that its budget has to hold. */
const MOST_NAMED = { entries: 12, unresolved: 3 };
const LONGEST_OPEN_COMMAND = 100;

export function processRequirements(primary: readonly Entry[], context: Context): Requirement[] {
  const { processes } = context.graph.semantics.entries;
  const started = processes.flatMap(({ entry }) => entry ?? []);
  const named = new Set([...primary.filter((entry) => started.includes(entry)), ...started]);
  const listed = [...named].slice(0, MOST_NAMED.entries);
  const unresolved = processes.filter(({ isUnresolved }) => isUnresolved);
  const builder = new EvidenceBuilder(context);
  const counts = new Map<string, number>();
  const claim = (process: Process, rest: Omit<Claim, "kind" | "subject">): void => {
    const subject = `${process.place.path}@${process.name}`;
    const count = (counts.get(subject) ?? 0) + 1;
    counts.set(subject, count);
    builder.claim({ kind: "process", subject: count > 1 ? `${subject}#${count}` : subject, ...rest });
  };
  /** One obligation stands for many, and their digest makes it change with any of them. */
  const claimRest = (
    subject: string,
    rest: readonly Process[],
    says: string,
    shared: Omit<Claim, "kind" | "subject" | "note">,
  ): void => {
    const digest = digestOf(rest.map((each) => `${declaration(each)} ${each.entry?.unit.id}`).join("\n")).slice(-12);
    if (rest.length > 0)
      builder.claim({ kind: "process", subject, ...shared, note: `${says}: ${rest.length} (${digest})` });
  };

  for (const process of processes) {
    const { entry, handler } = process;
    if (!entry || !listed.includes(entry)) continue;
    const what = handler ? `starts ${shortName(handler.id)}` : `runs code such as that of ${entry.unit.file.path}`;
    claim(process, { ...metBy(entry), note: `${declaration(process)}, which ${what}` });
  }
  const further = processes.filter(({ entry }) => entry && !listed.includes(entry));
  if (further[0]?.entry)
    claimRest("further", further, "further processes that start the project's code", metBy(further[0].entry));

  for (const process of unresolved.slice(0, MOST_NAMED.unresolved)) {
    const short = { ...process, command: shorten(process.command, LONGEST_OPEN_COMMAND) };
    claim(process, { state: "unknown", note: `${declaration(short)}, and the code that this starts was not found` });
  }
  claimRest("unresolved", unresolved.slice(MOST_NAMED.unresolved), "further processes whose code was not found", {
    state: "unknown",
  });
  return started.length + unresolved.length > 0 ? [{ id: "process", options: [builder.close()] }] : [];
}

function declaration({ name, command, place }: Process): string {
  return `${visible(place.path)} runs \`${command.replaceAll("`", "'")}\` as ${name}`;
}

function metBy(entry: Entry): Omit<Claim, "kind" | "subject" | "note"> {
  return { state: "met", entry: entryId(entry), path: [entry.unit], evidence: [entryId(entry)] };
}
