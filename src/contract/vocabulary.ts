/** The closed word lists of the V2 contract. The schemas repeat them, and a test keeps both equal. */

export const UNIT_KINDS = ["module", "main", "class", "function", "method"] as const;
export type UnitKind = (typeof UNIT_KINDS)[number];

export const LEVELS = ["resolved", "inferred", "declared", "named"] as const;
export type Level = (typeof LEVELS)[number];

export const ROLES = [
  "entry",
  "assembly",
  "wiring",
  "dispatch",
  "persistence",
  "resource",
  "config",
  "failure",
] as const;
export type Role = (typeof ROLES)[number];

export const CAUSE_KINDS = [
  "unread-file",
  "unruled-write",
  "outside-core",
  "long-path",
  "unruled-call",
  "handed-code",
  "declared-write",
] as const;
export type CauseKind = (typeof CAUSE_KINDS)[number];

export const RELATION_KINDS = ["call", "construct", "inherit", "register", "callback", "release"] as const;
export type RelationKind = (typeof RELATION_KINDS)[number];

export const CONDITION_KINDS = ["if", "else", "loop", "try", "except", "finally", "with", "match"] as const;
export type ConditionKind = (typeof CONDITION_KINDS)[number];

export const UNKNOWN_REASONS = [
  "parameter",
  "untyped-receiver",
  "untraced-value",
  "several-targets",
  "table-lookup",
  "computed-name",
  "imported-by-name",
  "unresolved-name",
  "skipped-file",
  "foreign-receiver",
] as const;
export type UnknownReason = (typeof UNKNOWN_REASONS)[number];

export const ENTRY_FORMS = [
  "script",
  "main-module",
  "main-guard",
  "wsgi",
  "asgi",
  "routes",
  "public-api",
  "configured",
  "process",
  "worker",
  "plug-in",
  "top-level",
] as const;
export type EntryForm = (typeof ENTRY_FORMS)[number];

export const OBLIGATION_KINDS = [
  "entry",
  "orchestration",
  "assembly",
  "persistence",
  "ownership",
  "failure",
  "pinned",
  "process",
  "task",
] as const;
export type ObligationKind = (typeof OBLIGATION_KINDS)[number];

export const OBLIGATION_STATES = ["met", "unmet", "unknown", "not-applicable"] as const;
export type ObligationState = (typeof OBLIGATION_STATES)[number];

export const LANES = ["skeleton", "context", "exception"] as const;
export type Lane = (typeof LANES)[number];

/** Why a block is in the core, with the lane that follows. Of several purposes, the first listed wins. */
export const LANE_OF_PURPOSE = {
  evidence: "skeleton",
  handler: "exception",
  "call-site": "context",
  "clean-up": "context",
  role: "skeleton",
  detail: "context",
} as const satisfies Record<string, Lane>;
export type Purpose = keyof typeof LANE_OF_PURPOSE;

export const AUTHOR_KINDS = ["person", "agent", "model"] as const;
export type AuthorKind = (typeof AUTHOR_KINDS)[number];

/** Worst first. */
export const STATUS_VALUES = ["failed", "blocked", "partial", "complete"] as const;
export type StatusValue = (typeof STATUS_VALUES)[number];

export type RefusalCode = "policy" | "search-incomplete" | "capacity" | "message-budget" | "timeout";

export const ORDERS = ["callers-first", "dependencies-first"] as const;
export type Order = (typeof ORDERS)[number];
