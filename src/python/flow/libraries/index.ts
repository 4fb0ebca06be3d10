/** The objects of libraries through which the project's own values pass. They keep their foreign names. */

import { makesTuple } from "../../link/records.js";
import { holderRule } from "../holders.js";
import type { LibraryRule } from "../invocation.js";
import { namedTupleClass } from "../named-tuples.js";
import { namespaceRule } from "../namespaces.js";
import { dependencyRule } from "./dependencies.js";
import { queryRule } from "./rows.js";

/** What a call of this foreign name gives, where more is known of it than a longer name. */
export function libraryRule(name: string): LibraryRule | undefined {
  if (makesTuple(name)) return (it) => namedTupleClass(name, it);
  return holderRule(name) ?? namespaceRule(name) ?? queryRule(name) ?? dependencyRule(name);
}
