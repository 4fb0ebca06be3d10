/** An analysis written down unit by unit, so that a later task on the same source need follow no call. */

import type { Neighbour } from "../contract/catalogue.js";
import { getOrCreate, present } from "../contract/collections.js";
import type { Citation, Evidence, Line } from "../contract/knowledge.js";
import type { ObligationRow } from "../contract/pack.js";
import type { Definition } from "../python/link/source-file.js";
import { type Findings, NO_FINDINGS } from "./quoting/unit-rows.js";

/** What a task asks of an analysis. */
export interface Account {
  findingsOf(unit: Definition): Findings;
  callers(unit: Definition): Neighbour[];
  callees(unit: Definition): Neighbour[];
  ownership(unit: Definition): Evidence;
}

/** By unit id. A unit that the analysis never met has none. */
export interface Pages {
  get(unit: string): Uint8Array | undefined;
}

interface Page {
  findings: Findings;
  callers: Neighbour[];
  callees: Neighbour[];
  obligations: ObligationRow[];
  /** With the ids of their lines. */
  citations: (Omit<Citation, "lines"> & { lines: string[] })[];
}

const BLANK: Page = { findings: NO_FINDINGS, callers: [], callees: [], obligations: [], citations: [] };

export function pageOf(unit: Definition, account: Account): Uint8Array {
  const { obligations, citations } = account.ownership(unit);
  const page: Page = {
    findings: account.findingsOf(unit),
    callers: account.callers(unit),
    callees: account.callees(unit),
    obligations,
    citations: citations.map((citation) => ({ ...citation, lines: citation.lines.map(({ id }) => id) })),
  };
  return Buffer.from(JSON.stringify(page));
}

export class Atlas implements Account {
  private readonly opened = new Map<Definition, Page>();

  constructor(
    private readonly pages: Pages,
    private readonly linesOf: (unit: string) => readonly Line[],
  ) {}

  findingsOf(unit: Definition): Findings {
    return this.page(unit).findings;
  }

  callers(unit: Definition): Neighbour[] {
    return this.page(unit).callers;
  }

  callees(unit: Definition): Neighbour[] {
    return this.page(unit).callees;
  }

  ownership(owner: Definition): Evidence {
    const { obligations, citations } = this.page(owner);
    const lineIn = (unit: string, id: string): Line =>
      present(
        this.linesOf(unit).find((line) => line.id === id),
        id,
      );
    return {
      obligations,
      citations: citations.map(({ unit, purpose, lines }) => ({
        unit,
        purpose,
        lines: lines.map((id) => lineIn(unit, id)),
      })),
    };
  }

  private page(unit: Definition): Page {
    return getOrCreate(this.opened, unit, () => {
      const bytes = this.pages.get(unit.id);
      return bytes ? JSON.parse(new TextDecoder().decode(bytes)) : BLANK;
    });
  }
}
