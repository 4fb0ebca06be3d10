/** A delta as text. Unlike core.md, it gives today's line numbers. */

import type { Knowledge } from "../../analysis/knowledge.js";
import { put, sum } from "../../contract/collections.js";
import { visible } from "../../contract/masking.js";
import { encodedBytes } from "../../contract/message.js";
import type { Status } from "../../contract/pack.js";
import { computeStatus } from "../../contract/status.js";
import { gapsIn } from "../assemble/gaps.js";
import { guardsOver, withConditions } from "../assemble/selection.js";
import { CODE_INDENT, code, section } from "../render/common/markdown.js";
import { renderFact } from "../render/v1/render.js";
import { excerptLines } from "../render/v2/blocks.js";
import { CONTEXT, type Draft, type DraftBlock } from "./draft.js";

export function statusOf({ obligations }: Draft): Status {
  return computeStatus({ obligations, anchor: "task" });
}

export class DeltaRenderer {
  /** Each draft changes one block, so the others are not rendered or measured again. */
  private readonly rendered = new WeakMap<DraftBlock, string>();
  private readonly sizes = new Map<string, number>();

  constructor(private readonly knowledge: Knowledge) {}

  render(draft: Draft): string {
    return this.parts(draft).join("\n");
  }

  /** The size of the rendered text, as encoded in a message. */
  bytes(draft: Draft): number {
    const parts = this.parts(draft);
    const own = sum(parts, (part) => this.sizes.get(part) ?? put(this.sizes, part, encodedBytes(part)));
    return own + (parts.length - 1) * encodedBytes("\n");
  }

  private parts(draft: Draft): string[] {
    const rendered = (block: DraftBlock): string =>
      this.rendered.get(block) ?? put(this.rendered, block, this.block(block));
    const blocks = (isContext: boolean): string[] =>
      draft.blocks.filter(({ rank }) => (rank === CONTEXT) === isContext).map(rendered);
    return [
      ...draft.observations,
      "",
      "# For this task",
      ...statusLines(draft),
      ...section("Matches, best first", blocks(false)),
      ...section("Notes (stated, not proved)", draft.facts.flatMap(renderFact)),
      ...section("Context", blocks(true)),
      "",
    ];
  }

  private block(block: DraftBlock): string {
    const body = this.knowledge.body(block.unit);
    const shown = withConditions(body, block.lines);
    const gaps = gapsIn(body, shown);
    const quoted = shown.map((line) => {
      const conditions = guardsOver(line).map(({ id }) => id);
      return { ...line, ...gaps.get(line), conditions, opens: line.opens?.id ?? null };
    });
    const isMisread = body.errors.some((at) => at >= body.start && at <= body.end);
    const why = [...block.why, ...(isMisread ? ["has syntax errors, so it may be misread"] : [])];
    const width = String(shown.at(-1)?.number).length;
    return [
      `### ${code(block.unit)} ${body.unit.startLine}-${body.unit.endLine}: ${visible(why.join("; "))}`,
      ...excerptLines(quoted).map(({ source, depth, text }) => {
        return `${CODE_INDENT}${String(source?.number ?? "").padStart(width)} ${"  ".repeat(depth)}${visible(text)}`;
      }),
    ].join("\n");
  }
}

function statusLines(draft: Draft): string[] {
  const { value, reasons } = statusOf(draft);
  return [
    ...(value === "complete"
      ? ["Complete: all that the task requires is shown."]
      : reasons.map(({ message }) => `Partial: ${visible(message)}.`)),
    ...(draft.blocks.length > 0 ? ["Matches are ranked by their words, not proved. Code is excerpted."] : []),
  ];
}
