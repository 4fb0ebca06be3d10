import { present } from "../../src/contract/collections.js";
import { digestOf } from "../../src/contract/digest.js";
import {
  type Core,
  type ObligationRow,
  type OwnerRow,
  PACK_SCHEMA,
  type Pack,
  type RelationRow,
} from "../../src/contract/pack.js";
import { effectiveSettings } from "../../src/contract/settings.js";
import type { RelationKind, UnitKind } from "../../src/contract/vocabulary.js";

export const MODULE = "app.py::<module>";
export const MAIN = "app.py::main";
export const STORE = "app.py::Store";
export const CLOSE = "app.py::Store.close";
const BASE = "app.py::Base";
const BASE_CLOSE = "app.py::Base.close";

export function row<T extends { id: string }>(rows: T[], id: string): T {
  return present(
    rows.find((candidate) => candidate.id === id),
    id,
  );
}

export function obligation(fields: Partial<ObligationRow>): ObligationRow {
  return {
    id: "obligation:entry",
    kind: "entry",
    required: true,
    state: "met",
    entry: null,
    path: [],
    steps: [],
    evidence: [],
    note: "it starts here",
    ...fields,
  };
}

function owner(id: string, unit: string): OwnerRow {
  return {
    id,
    unit,
    syntax: ["function"],
    length: 100,
    bytes: 100,
    whole: true,
    parseErrors: false,
    digest: digestOf(id),
  };
}

function relation(kind: RelationKind, from: string, to: string, overrides: string[] = []): RelationRow {
  return {
    id: `relation:${kind}`,
    from,
    to,
    kind,
    level: "resolved",
    source: "source:open",
    conditions: ["condition:else"],
    overrides,
  };
}

/** A closed core in which every reference field holds at least one id. */
export function sampleCore(): Core {
  const unit = (id: string, kind: UnitKind, parent: string | null, owner: string | null = null) => ({
    id,
    kind,
    language: "python",
    parent,
    owner,
  });
  const guard = { owner: "owner:main", polarity: true, parent: null, after: [] };
  const flags = { pins: [{ unit: MAIN, role: null }], budget: { coreBytes: 9000 } };
  return {
    name: "app",
    policy: {
      rules: 2,
      renderer: 1,
      flags,
      settings: effectiveSettings({ declarations: [{ from: MAIN, call: "hook", to: [CLOSE] }] }, flags),
    },
    units: [
      unit(MODULE, "module", null),
      unit(MAIN, "function", MODULE, "owner:main"),
      unit(STORE, "class", MODULE),
      unit(CLOSE, "method", STORE, "owner:close"),
      unit(BASE, "class", MODULE),
      unit(BASE_CLOSE, "method", BASE),
    ],
    owners: [owner("owner:main", MAIN), owner("owner:close", CLOSE)],
    conditions: [
      { ...guard, id: "condition:try", kind: "try", text: "try:", span: [10, 14] },
      { ...guard, id: "condition:if", kind: "if", text: "if dry:", span: [20, 27], parent: "condition:try" },
      {
        ...guard,
        id: "condition:else",
        kind: "else",
        text: "else:",
        span: [40, 45],
        polarity: false,
        parent: "condition:try",
        after: ["condition:if"],
      },
    ],
    sources: [
      {
        id: "source:open",
        unit: MAIN,
        owner: "owner:main",
        text: "Store()",
        span: [93, 100],
        conditions: ["condition:try", "condition:else"],
        opens: "condition:if",
        heads: false,
      },
    ],
    relations: [
      relation("construct", MAIN, STORE),
      relation("inherit", STORE, BASE),
      relation("call", MAIN, BASE_CLOSE, [CLOSE]),
      relation("release", MAIN, CLOSE),
      relation("register", MAIN, STORE),
    ],
    unknowns: [
      { id: "unknown:hook", from: MAIN, source: "source:open", call: "hook", reason: "parameter", candidates: [CLOSE] },
    ],
    roles: [
      {
        id: "role:assembly",
        unit: MAIN,
        role: "assembly",
        rule: "builds",
        level: "inferred",
        says: "builds the store",
        weight: 2,
        sources: ["source:open"],
      },
    ],
    entries: [{ id: "entry:app", unit: MAIN, form: "script", name: "app", level: "declared", primary: true }],
    obligations: [
      obligation({ entry: "entry:app", evidence: ["entry:app"] }),
      obligation({
        id: "obligation:assembly",
        kind: "assembly",
        path: [MAIN, STORE],
        steps: ["relation:construct"],
        evidence: ["role:assembly", "source:open"],
      }),
    ],
    blocks: [
      { unit: MAIN, lane: "skeleton", required: true, purpose: "evidence" },
      { unit: CLOSE, lane: "context", required: false, purpose: "clean-up" },
    ],
    outline: [{ id: "outline:app", kind: "package", path: ".", names: ["app"] }],
    facts: [{ id: "fact:one", text: "One store.", author: "person", evidence: [{ unit: MAIN, digest: digestOf("") }] }],
    about: [{ id: "about:title", text: "App", declaredIn: "README.md" }],
    lists: [{ id: "list:models", table: "models" }],
    processes: [
      { id: "process:web", name: "web", command: "app", declaredIn: "Procfile", handler: MAIN, lifetime: null },
    ],
    flows: [{ id: "flow:app", kind: "entry", name: "app", steps: [{ depth: 0, unit: MAIN, by: "start", does: [] }] }],
    routes: [{ id: "route:home", path: "/", methods: ["GET"], handler: MAIN, guards: [], source: MAIN }],
    models: [{ id: "model:store", unit: STORE, table: null, fields: ["name"], refers: [STORE] }],
    tasks: [{ id: "task:sweep", name: "sweep", handler: MAIN, schedule: null, source: MAIN }],
    commands: [{ id: "command:run", name: "run", handler: MAIN, help: null, source: MAIN }],
    settings: [{ id: "setting:KEY", name: "KEY", required: true, default: null, source: MAIN }],
    services: [{ id: "service:db", name: "SQLite", kind: "database", usedIn: [MAIN] }],
    extensions: [{ id: "extension:base", unit: BASE, name: "Base", implementers: [STORE] }],
    checks: [{ id: "check:test", name: "test", command: "pytest", declaredIn: "Makefile" }],
  };
}

export function samplePack(): Pack {
  return {
    schema: PACK_SCHEMA,
    scenario: "A",
    status: { value: "blocked", reasons: [{ code: "capacity", message: "too many", measured: { blocks: 40 } }] },
    core: sampleCore(),
    seal: { content: digestOf("core"), prefix: digestOf("prefix") },
  };
}
