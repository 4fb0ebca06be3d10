/** attrs and msgspec, whose classes get a constructor from their fields. */

import { RECORD_BASE } from "../../link/records.js";
import type { Library } from "../../rules/library.js";

export const attrs: Library = {
  harmless: /^(attrs?|msgspec)\./,
  values: {
    twins: [
      [/^attrs?\.(s|attrs|define|frozen|mutable|dataclass)$/, "dataclasses.dataclass"],
      [/^attrs?\.(ib|attrib|field)$/, "dataclasses.field"],
      [/^attrs?\.evolve$/, "dataclasses.replace"],
      [/^msgspec\.Struct$/, RECORD_BASE],
    ],
  },
};
