import { MASK, maskLiteral } from "../contract/masking.js";

const SECRET_NAME = /(?:KEY|TOKEN|SECRET|PASSWORD)$/i;
/** Local servers take a placeholder such as `none`, which is also a word. */
const SHORTEST_SECRET = 8;
const LONGEST_EXCERPT = 300;

/** Masks all that a provider says, since an error often quotes the key that it was sent. */
export function withoutSecrets(text: string): string {
  const secrets = Object.entries(process.env)
    .flatMap(([name, value = ""]) => (SECRET_NAME.test(name) ? value.trim() : []))
    .filter((value) => value.length >= SHORTEST_SECRET);
  return maskLiteral(secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text));
}

/** A provider's words, to follow a phrase. Masked before they are cut, so that no part of a key is left. */
export function excerptOf(text: string): string {
  const line = withoutSecrets(text).replace(/\s+/g, " ").trim();
  return line === "" ? "" : `: ${line.slice(0, LONGEST_EXCERPT)}${line.length > LONGEST_EXCERPT ? "…" : ""}`;
}
