/** The files that ship with kpack, in `assets`. */
import { readFileSync } from "node:fs";

export function readAsset(name: string): string {
  return readFileSync(new URL(`../../assets/${name}`, import.meta.url), "utf8").replaceAll("\r\n", "\n");
}
