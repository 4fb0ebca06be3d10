/** The parsers of flag values. */

import { InvalidArgumentError } from "commander";
import type { Declaration, Pin } from "../../contract/settings.js";
import { ROLES } from "../../contract/vocabulary.js";

/** The parser of a flag that may be repeated. */
export function each<T>(parse: (text: string) => T): (text: string, earlier: T[] | undefined) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function parseText(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return text;
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export function parseSeconds(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a number of seconds above 0.");
  return Number(text);
}

export function parsePin(text: string): Pin {
  const [, unit = text, name] = /^(.+)=([^=/]*)$/.exec(parseText(text)) ?? [];
  const role = ROLES.find((known) => known === name) ?? null;
  if (name !== undefined && !role) throw new InvalidArgumentError(`The role must be one of: ${ROLES.join(", ")}.`);
  return { unit, role };
}

export function parseDeclaration(text: string): Declaration {
  const [, from, call, targets] = /^\s*(.+?::\S+)\s+(\S.*?)\s*->\s*(\S.*)$/.exec(text) ?? [];
  if (!from || !call || !targets)
    throw new InvalidArgumentError("Write it as 'shop/app.py::App.loop HANDLERS[kind] -> shop/pay.py::charge'.");
  return { from, call, to: targets.split(",").map((target) => parseText(target).trim()) };
}
