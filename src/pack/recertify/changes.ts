/** The change in knowledge between two cores, a sentence each. */

import { shortName } from "../../contract/ids.js";
import type { Knowledge } from "../../contract/knowledge.js";
import type { Core } from "../../contract/pack.js";
import { changesIn } from "../compare/block-changes.js";
import { type Difference, describeRow, differences } from "../compare/differences.js";
import { settingChanges, versionChanges } from "../compare/policy-changes.js";
import { movedId } from "./moves.js";

const MOST_NEW_LINES = 2;

export function describeChanges(
  before: Core,
  after: Core,
  moves: ReadonlyMap<string, string>,
  knowledge: Knowledge,
): string[] {
  const known = new Set(before.blocks.map(({ unit }) => movedId(unit, moves, knowledge)));
  const added = after.blocks.filter(({ unit }) => !known.has(unit));
  const rows = differences(before, after);
  const changes = [
    ...versionChanges(before.policy, after.policy),
    ...(settingChanges(before.policy.settings, after.policy.settings).length > 0 ? ["the settings have changed"] : []),
    ...before.blocks.flatMap(({ unit }) =>
      blockChanges(unit, (id) => movedId(id, moves, knowledge), before, after, knowledge),
    ),
    ...added.map(({ unit, required }) => `${unit} joins the pack${required ? ", as required evidence" : ""}`),
    ...rows.flatMap((difference) => tableChanges(difference, before)),
  ];
  const [other] = rows;
  return changes.length > 0 || !other ? [...new Set(changes)] : [`a detail was refreshed: ${describeRow(other)}`];
}

function blockChanges(
  was: string,
  movedTo: (unit: string) => string,
  before: Core,
  after: Core,
  knowledge: Knowledge,
): string[] {
  const unit = movedTo(was);
  if (!knowledge.unit(unit)) return [`${unit} no longer exists`];
  const falsified = changesIn(
    was,
    { ...before, relations: before.relations.map((row) => ({ ...row, to: movedTo(row.to) })) },
    knowledge.body(unit),
  );
  if (!after.blocks.some((block) => block.unit === unit)) return [...falsified, `${unit} leaves the pack`];
  const said = new Set(before.roles.filter((role) => role.unit === was).map(({ says }) => says));
  const gained = after.roles.filter((role) => role.unit === unit && !said.has(role.says));
  const changes = [
    ...(was === unit ? [] : [`${was} is now ${unit}`]),
    ...falsified,
    ...gained.map(({ says }) => `the pack now shows that ${shortName(unit)} ${says}`),
  ];
  const quoted = new Set(before.sources.filter((row) => row.unit === was).map(({ text }) => text));
  const lines =
    falsified.length > 0 && gained.length === 0
      ? after.sources.filter((row) => row.unit === unit && !quoted.has(row.text))
      : [];
  changes.push(
    ...lines.slice(0, MOST_NEW_LINES).map(({ text }) => `the pack now quotes \`${text}\` from ${shortName(unit)}`),
  );
  const digestIn = (core: Core): string | undefined => core.owners.find((owner) => owner.unit === unit)?.digest;
  return changes.length > 0 || digestIn(before) === digestIn(after)
    ? changes
    : [`${shortName(unit)} was edited, and what the pack says of it still holds`];
}

function tableChanges(difference: Difference, before: Core): string[] {
  switch (difference.table) {
    case "entries": {
      const { sealed, current } = difference;
      if (current?.primary === sealed?.primary || !(current?.primary || sealed?.primary)) return [];
      return [
        `\`${(current ?? sealed)?.name}\` at ${(current ?? sealed)?.unit} is ${current?.primary ? "now" : "no longer"} a primary entry`,
      ];
    }
    case "obligations": {
      const { sealed, current } = difference;
      // An obligation that only has a new id says nothing new.
      const isKnown = before.obligations.some(({ note, state }) => note === current?.note && state === current.state);
      if (!current || current.state === sealed?.state || isKnown) return [];
      return sealed || current.state !== "met" ? [`${current.kind} is now ${current.state}: ${current.note}`] : [];
    }
    case "facts": {
      const { id, sealed, current } = difference;
      return [
        `${id} ${!current ? "leaves the pack" : sealed ? "is sealed anew" : "joins the pack"}: ${(current ?? sealed)?.text}`,
      ];
    }
    case "outline":
      return ["the map was redrawn"];
    default:
      return [];
  }
}
