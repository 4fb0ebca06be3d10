/** The inventory and the flows, each as far as its share of the budget goes. A kind that has little to say leaves the rest to code. */

import type { BriefRow, BriefTable, ListRow } from "../../contract/brief.js";
import { WHOLE_LISTS } from "../../contract/brief.js";
import { rowId } from "../../contract/ids.js";
import { bestFirst } from "../../contract/order.js";
import { BRIEF_TABLES, fieldsOf, REGISTRY } from "../../contract/rows.js";
import { bare, wholeList } from "../assemble/brief.js";
import type { Selection } from "../assemble/selection.js";
import type { CoreSizer } from "./sizer.js";

/** Of what the required part leaves, in the order in which they are filled. */
const SHARES: Record<Exclude<BriefTable, "lists">, number> = {
  about: 0.05,
  processes: 0.07,
  checks: 0.015,
  services: 0.04,
  extensions: 0.035,
  flows: 0.17,
  models: 0.08,
  settings: 0.065,
  routes: 0.07,
  tasks: 0.035,
  commands: 0.03,
};
/** These take a second share, while the whole brief has no more than `BRIEF_SHARE`. */
const GROWING = ["routes", "flows", "settings", "commands"] as const;
const BRIEF_SHARE = 0.52;
/** Where much evidence is required, optional code gives way before the lists do. */
const LEAST_FREE = 0.85;
/** A list is promised whole if its bare rows take no more than this share of the limit. */
const WHOLE_SHARE = 0.15;
/** How many items of its sampled list a row may show, and how many it starts with. */
const MOST_ITEMS: Partial<Record<BriefTable, [first: number, most: number]>> = {
  models: [0, 12],
  services: [1, 1],
  extensions: [3, 8],
};
/** More rows than this fit no share. */
const MOST_ROWS = 200;

export function addBrief(
  selection: Selection,
  sizer: CoreSizer,
  tables: readonly BriefTable[] = BRIEF_TABLES,
): Selection {
  const asked = (Object.keys(SHARES) as (keyof typeof SHARES)[]).filter((table) => tables.includes(table));
  const promised = WHOLE_LISTS.filter((table) => asked.includes(table)).reduce(
    (wider, table) => withWholeList(table, wider, sizer),
    selection,
  );
  const free = Math.max(sizer.limit - sizer.bytes({ ...selection, brief: {} }), sizer.limit * LEAST_FREE);
  const grown = (wider: Selection, table: keyof typeof SHARES, times: number, most: number): Selection => {
    const room = sizer.bytes(withRows(wider, table, [])) + free * SHARES[table] * times;
    // A whole list may have used its share up, and its rows should still get a few items.
    const limit = Math.min(most, Math.max(room, sizer.bytes(wider) + (times > 1 ? 0 : (free * SHARES[table]) / 2)));
    return withSample(table, wider, sizer, limit);
  };
  const first = asked.reduce((wider, table) => grown(wider, table, 1, sizer.limit), promised);
  const most = sizer.limit - free * (1 - BRIEF_SHARE);
  return GROWING.filter((table) => asked.includes(table)).reduce((wider, table) => grown(wider, table, 2, most), first);
}

function withRows(selection: Selection, table: BriefTable, rows: readonly BriefRow[]): Selection {
  return { ...selection, brief: { ...selection.brief, [table]: rows } };
}

function withWholeList(table: ListRow["table"], selection: Selection, sizer: CoreSizer): Selection {
  const rows = wholeList(table, sizer.knowledge.brief.all).map((row) => bare(table, row));
  const lists = [...(selection.brief.lists ?? []), { id: rowId("list", table), table }];
  const wider = withRows(withRows(selection, table, rows), "lists", lists);
  return sizer.fits(wider, Math.min(sizer.limit, sizer.bytes(selection) + sizer.limit * WHOLE_SHARE))
    ? wider
    : selection;
}

function withSample(table: keyof typeof SHARES, selection: Selection, sizer: CoreSizer, limit: number): Selection {
  const ranked: BriefRow[] = sizer.knowledge.brief.ranked[table].slice(0, MOST_ROWS);
  if (ranked.length === 0) return selection;
  const held: readonly BriefRow[] = selection.brief[table] ?? [];
  const [field] = REGISTRY[table].sampled ?? [];
  const [first, most] = MOST_ITEMS[table] ?? [0, 0];
  const itemsOf = (row: BriefRow): string[] => (field ? (fieldsOf(row)[field] as string[]) : []);
  // The first rows grow fastest.
  const cells = ranked.flatMap((row, down) =>
    Array.from({ length: 1 + Math.max(0, Math.min(most, itemsOf(row).length) - first) }, (_, across) => ({
      row: field ? { ...row, [field]: itemsOf(row).slice(0, first + across) } : row,
      lateness: (down + 2) * (across + (across === 0 ? 0.5 : 2)),
    })),
  );
  const order = bestFirst(cells, ({ lateness }) => -lateness).map(({ row }) => row);
  const grown = (count: number): Selection =>
    withRows(selection, table, [...new Map([...held, ...order.slice(0, count)].map((row) => [row.id, row])).values()]);
  return sizer.longestFit(order.length, grown, limit);
}
