/** The part of a user's file that kpack owns: the lines from one marker to another. */
import { CannotRun } from "../../contract/diagnostic.js";

export interface Block {
  start: string;
  end: string;
  /** Both markers included. */
  lines: string[];
}

export function blockOf(start: string, body: string, end: string): Block {
  return { start: start.trim(), end: end.trim(), lines: [start, ...body.split("\n"), end] };
}

/** The text with its block brought up to date, or null if it has none. */
export function withBlockReplaced(path: string, text: string, block: Block): string | null {
  const lines = text.split(/(?<=\n)/);
  const [start = -1, end = -1] = [block.start, block.end].map((mark) =>
    lines.findIndex((line) => line.trim() === mark),
  );
  if (start === -1 && end === -1) return null;
  if (start === -1 || end < start) {
    throw new CannotRun({
      code: "init",
      message: `${path} has only one of kpack's two markers, or has them in the wrong order`,
      help: `restore \`${block.start}\` and \`${block.end}\` around kpack's lines, or delete those lines`,
    });
  }
  return [...lines.slice(0, start), inStyleOf(text, block.lines), ...lines.slice(end + 1)].join("");
}

/** The text, an empty line, then `lines`. */
export function appended(text: string, lines: readonly string[]): string {
  const gap = text === "" || /\n\r?\n$/.test(text) ? [] : text.endsWith("\n") ? [""] : ["", ""];
  return text + inStyleOf(text, [...gap, ...lines]);
}

export function inStyleOf(text: string, lines: readonly string[]): string {
  return lines.map((line) => line + lineEndOf(text)).join("");
}

export function lineEndOf(text: string): string {
  return /^[^\n]*\r\n/.test(text) ? "\r\n" : "\n";
}
