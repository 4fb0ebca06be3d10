/** The project's title and purpose, as its manifest or its README states them. */

import { maskLiteral } from "../contract/masking.js";
import { firstSentences } from "../contract/text.js";
import type { Project } from "../model/project.js";
import { readReadme } from "../workspace/readme.js";
import type { Sources } from "./load.js";

const MAX_PURPOSE = 260;
const LEAST_WORDS = 3;
/** What `uv init` and others write, and a setup.cfg's reference to another place. */
const NO_DESCRIPTION = /^(add your description here|a short description|(file|attr):)/i;

export function aboutOf({ manifests, readme }: Sources): Project["about"] {
  const own = manifests.filter(({ path }) => !path.includes("/"));
  const { title, summary } = readme ? readReadme(readme.text) : { title: undefined, summary: undefined };
  const name = own.find((manifest) => manifest.name)?.name;
  const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const described = own.find(
    ({ description = "" }) => description.split(" ").length >= LEAST_WORDS && !NO_DESCRIPTION.test(description),
  );
  const quote = (text: string | undefined, declaredIn: string | undefined): Project["about"]["title"] =>
    text && declaredIn ? { text: firstSentences(maskLiteral(text), MAX_PURPOSE), declaredIn } : undefined;
  return {
    // A heading that does not hold the manifest's name is some other heading.
    title: title && (!name || plain(title).includes(plain(name))) ? quote(title, readme?.path) : undefined,
    purpose: quote(described?.description, described?.path) ?? quote(summary, readme?.path),
  };
}
