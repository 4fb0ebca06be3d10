import type { Library } from "../../rules/library.js";

export const utilities: Library = {};
