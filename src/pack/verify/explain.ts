/** Turns differing rows into diagnostics, each cause once. */
import { groupBy } from "../../contract/collections.js";
import type { Diagnostic, Location } from "../../contract/diagnostic.js";
import { pathOf } from "../../contract/ids.js";
import type { Knowledge } from "../../contract/knowledge.js";
import { bestFirst } from "../../contract/order.js";
import type { Core } from "../../contract/pack.js";
import { factPath, PACK_PATH } from "../../contract/paths.js";
import { changesIn } from "../compare/block-changes.js";
import { type Difference, describeRow, differences } from "../compare/differences.js";
import { type History, locateEdit } from "../compare/locate-edit.js";
import { firstChange } from "../facts/facts.js";

type Finding = Omit<Diagnostic, "code">;

const NOT_FOLLOWING = "does not follow from the source";
const MOST_NOTES = 6;
const MOST_BARE_ROWS = 10;

/** Empty only if the two cores have the same name and rows. */
export function explain(sealed: Core, today: Core, knowledge: Knowledge, history: History): Finding[] {
  const all = differences(sealed, today);
  const ofBlock = groupBy(all, (difference) => blockOf(difference, sealed));
  const blocks = sealed.blocks.flatMap(
    ({ unit }) => blockFinding(unit, ofBlock.get(unit) ?? [], sealed, today, knowledge, history) ?? [],
  );
  const findings = [
    ...(sealed.name === today.name ? [] : [{ message: `the project is now called ${today.name}, not ${sealed.name}` }]),
    // An edit comes before what it does to the meaning of other blocks.
    ...bestFirst(blocks, ({ message }) => (message.endsWith(NOT_FOLLOWING) ? 0 : 1)),
    ...all.flatMap((difference) => tableFinding(difference, knowledge, history, blocks.length > 0) ?? []),
  ];
  if (findings.length > 0) return findings;
  return all
    .slice(0, MOST_BARE_ROWS)
    .map((difference) => ({ message: describeRow(difference), location: { path: PACK_PATH } }));
}

/** The sealed block whose quoted lines a row belongs to. */
function blockOf(difference: Difference, sealed: Core): string | undefined {
  if (difference.table === "sources" || difference.table === "roles")
    return (difference.sealed ?? difference.today)?.unit;
  if (difference.table !== "relations" && difference.table !== "unknowns") return undefined;
  const source = (difference.sealed ?? difference.today)?.source;
  return sealed.sources.find(({ id }) => id === source)?.unit;
}

function blockFinding(
  unit: string,
  rows: readonly Difference[],
  sealed: Core,
  today: Core,
  knowledge: Knowledge,
  history: History,
): Finding | null {
  if (!knowledge.unit(unit)) {
    const skipped = knowledge.skipped.find(({ path }) => path === pathOf(unit));
    const message = skipped ? `${unit} cannot be read: ${skipped.reason}` : `${unit} no longer exists`;
    return { message, location: { path: pathOf(unit) } };
  }
  const ownerIn = (core: Core) => core.owners.find(({ id }) => id === core.units.find((row) => row.id === unit)?.owner);
  const [before, after] = [ownerIn(sealed), ownerIn(today)];
  const body = knowledge.body(unit);
  const sources = sealed.sources.filter((row) => row.unit === unit);
  const notes = changesIn(unit, sealed, body).slice(0, MOST_NOTES);
  const lostLine = sources.some(({ id }) => !body.lines.some((line) => line.id === id));
  if (before && (lostLine || (before.id === after?.id && before.digest !== after.digest && before.whole))) {
    const isOwn = before.unit === unit || !before.whole;
    return {
      message: `${unit} has changed since it was sealed`,
      location: isOwn ? locateEdit(before, sources, body, knowledge, history) : knowledge.locate(unit),
      notes,
    };
  }
  const [row] = rows;
  if (!row || !after) return null;
  const source = row.table === "relations" || row.table === "unknowns" ? (row.sealed ?? row.today)?.source : row.id;
  const location = knowledge.locate(unit, body.lines.find(({ id }) => id === source)?.number);
  return {
    message: `what the pack says of ${unit} ${NOT_FOLLOWING}`,
    location,
    notes: notes.length > 0 ? notes : rows.slice(0, MOST_NOTES).map(describeRow),
  };
}

function tableFinding(
  difference: Difference,
  knowledge: Knowledge,
  history: History,
  hasOtherCause: boolean,
): Finding | null {
  const place = (unit: string | undefined): Location =>
    unit && knowledge.unit(unit) ? knowledge.locate(unit) : { path: PACK_PATH };
  switch (difference.table) {
    case "entries": {
      const { sealed, today } = difference;
      if (today?.primary && !sealed?.primary)
        return { message: `\`${today.name}\` is a new primary entry`, location: place(today.unit) };
      if (!sealed || (today && today.primary === sealed.primary)) return null;
      return {
        message: `\`${sealed.name}\` is no longer ${today ? "a primary entry" : `an entry at ${sealed.unit}`}`,
        location: place(sealed.unit),
      };
    }
    case "obligations": {
      const { sealed, today } = difference;
      const location = place((today ?? sealed)?.path.at(-1));
      if (!today)
        return hasOtherCause || !sealed
          ? null
          : { message: `this ${sealed.kind} obligation no longer arises: ${sealed.note}`, location };
      if (!sealed)
        return hasOtherCause && today.state === "met"
          ? null
          : { message: `a new ${today.kind} obligation is ${today.state}: ${today.note}`, location };
      if (sealed.state !== today.state)
        return { message: `${today.kind} is now ${today.state}, not ${sealed.state}: ${today.note}`, location };
      return hasOtherCause || sealed.note === today.note
        ? null
        : {
            message: `the evidence for ${today.kind} is now: ${today.note}`,
            location,
            notes: [`it was: ${sealed.note}`],
          };
    }
    case "facts":
      return factFinding(difference, knowledge, history);
    case "outline": {
      const { sealed, today } = difference;
      const gone = sealed?.names.filter((name) => !today?.names.includes(name)) ?? [];
      return gone.length === 0
        ? null
        : {
            message: `the map lists what ${sealed?.path} no longer has: ${gone.join(", ")}`,
            location: { path: sealed?.kind === "package" ? PACK_PATH : (sealed?.path ?? PACK_PATH) },
          };
    }
    default:
      return null;
  }
}

function factFinding({ id, sealed, today }: Difference<"facts">, knowledge: Knowledge, history: History): Finding {
  const about = { fact: id, notes: [`it says: ${(today ?? sealed)?.text}`] };
  if (today || !sealed) {
    const message = `${id} ${sealed ? "has changed since it was sealed" : "is not in the pack yet"}`;
    return { message, location: { path: factPath(id) }, ...about };
  }
  const change = firstChange(sealed, knowledge, history);
  const cause = change?.phrase ?? `was removed${sealed.author === "person" ? "" : ", or no longer fits"}`;
  return { message: `${id} is in the pack, but ${cause}`, location: change?.location ?? { path: PACK_PATH }, ...about };
}
