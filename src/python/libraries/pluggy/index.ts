import type { Library } from "../../rules/library.js";

export const pluggy: Library = {};
