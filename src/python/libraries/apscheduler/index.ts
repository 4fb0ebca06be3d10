import type { Library } from "../../rules/library.js";

export const apscheduler: Library = {};
