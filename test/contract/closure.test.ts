import { describe, expect, test } from "vitest";
import { closureFaults } from "../../src/contract/closure.js";
import { present } from "../../src/contract/collections.js";
import type { Core, Span } from "../../src/contract/pack.js";
import { REFERENCES, type Reference, referredIds, TABLE_NAMES } from "../../src/contract/rows.js";
import type { Row } from "../../src/contract/tables.js";
import { RELATION_KINDS } from "../../src/contract/vocabulary.js";
import { CLOSE, MAIN, MODULE, row, STORE, sampleCore } from "./sample-core.js";

function faultsAfter(change: (core: Core) => unknown): string[] {
  const core = sampleCore();
  change(core);
  return closureFaults(core).map(({ message }) => message);
}

function expectOnly(fault: string, change: (core: Core) => unknown): void {
  expect(faultsAfter(change)).toEqual([expect.stringContaining(fault)]);
}

function pointedAt(reference: Reference, id: string): string[] {
  return faultsAfter((core) => {
    const rows: Row[] = core[reference.table];
    const holder = present(
      rows.find((each) => referredIds(each, reference).length > 0),
      "a row with the field",
    );
    const [field = "", inner] = reference.field.split(".");
    const value = inner ? { [inner]: id } : id;
    Reflect.set(holder, field, Array.isArray(Reflect.get(holder, field)) ? [value] : value);
  });
}

test("a closed core has no faults", () => {
  expect(closureFaults(sampleCore())).toEqual([]);
});

describe("the table of references", () => {
  test("lists every field that holds an id", () => {
    const core = sampleCore();
    const ids = new Set<unknown>(TABLE_NAMES.flatMap((table) => core[table].map((each) => Reflect.get(each, "id"))));
    const holders = (value: unknown, path: string): string[] => {
      if (typeof value !== "object" || value === null) return ids.has(value) && !path.endsWith(".id") ? [path] : [];
      return Object.entries(value).flatMap(([key, inner]) =>
        holders(inner, Array.isArray(value) ? path : `${path}.${key}`),
      );
    };
    expect(new Set(REFERENCES.map(({ table, field }) => `${table}.${field}`))).toEqual(
      new Set(TABLE_NAMES.flatMap((table) => holders(core[table], table))),
    );
  });

  test.each(["from", "to"])("has one rule for `%s` of each kind of relation", (field) => {
    const kinds = REFERENCES.filter((reference) => reference.field === field).flatMap(({ when }) => when ?? []);
    expect(kinds.sort()).toEqual([...RELATION_KINDS].sort());
  });
});

for (const reference of REFERENCES) {
  const { table, field, when = [], targets, kinds } = reference;
  describe([`${table}.${field}`, ...when].join(" "), () => {
    test.each([
      ["a dangling target", "nowhere"],
      ["a target in another table", targets.includes("units") ? "owner:main" : STORE],
    ])("refuses %s", (_, id) => {
      expect(pointedAt(reference, id)).toContainEqual(
        expect.stringContaining(`.${field} refers to ${id}, which is not in`),
      );
    });

    for (const unit of sampleCore().units.filter(({ kind }) => kinds && !kinds.includes(kind))) {
      test(`refuses ${unit.id}, a ${unit.kind}`, () => {
        expect(pointedAt(reference, unit.id)).toContainEqual(
          expect.stringContaining(`.${field} refers to ${unit.id}, which is a ${unit.kind}`),
        );
      });
    }
  });
}

test.each([
  ["relation:construct", MAIN],
  ["relation:inherit", MAIN],
  ["relation:call", STORE],
])("%s cannot point at %s", (id, to) => {
  const faults = faultsAfter((core) => Object.assign(row(core.relations, id), { to }));
  expect(faults).toContainEqual(expect.stringContaining(`relations[${id}].to refers to ${to}, which is a`));
});

test.each(TABLE_NAMES)("ids are unique in %s", (table) => {
  expectOnly("appears more than once", (core) => Object.assign(core, { [table]: [...core[table], core[table][0]] }));
});

describe("parents", () => {
  test("only a module has none", () => {
    expectOnly("is a function with no parent", (core) => Object.assign(row(core.units, MAIN), { parent: null }));
    expectOnly("is a module but has a parent", (core) => Object.assign(row(core.units, MAIN), { kind: "module" }));
  });

  test("a cycle is reported once", () => {
    expectOnly("is its own ancestor", (core) => Object.assign(row(core.units, STORE), { parent: CLOSE }));
    expectOnly("is its own ancestor", (core) =>
      Object.assign(row(core.conditions, "condition:try"), { parent: "condition:try" }),
    );
  });
});

describe("owners", () => {
  test.each<[Span]>([[[90, 101]], [[9, 8]], [[-1, 8]]])("the span %j is refused", (span) => {
    expectOnly("sources[source:open].span", (core) => Object.assign(row(core.sources, "source:open"), { span }));
    expectOnly("conditions[condition:if].span", (core) =>
      Object.assign(row(core.conditions, "condition:if"), { span }),
    );
  });

  test("conditions stay with their owner", () => {
    expect(
      faultsAfter((core) => Object.assign(row(core.conditions, "condition:else"), { owner: "owner:close" })),
    ).toEqual([
      "conditions[condition:else].parent refers to condition:try, which has another owner",
      "conditions[condition:else].after refers to condition:if, which has another owner",
      "sources[source:open].conditions refers to condition:else, which has another owner",
    ]);
  });

  test("a source has the owner of its block", () => {
    expectOnly("the owner of its block is owner:close", (core) =>
      Object.assign(row(core.sources, "source:open"), { unit: CLOSE }),
    );
  });

  test("an owner may name a unit other than the one that it owns", () => {
    expect(
      faultsAfter((core) => Object.assign(row(core.owners, "owner:close"), { unit: MODULE, whole: false })),
    ).toEqual([]);
  });

  test("a block's unit has been read", () => {
    expectOnly("no owner", (core) =>
      core.blocks.push({ unit: STORE, lane: "context", required: false, purpose: "detail" }),
    );
  });
});

test("no label moves a block to another lane", () => {
  expectOnly("its purpose, clean-up, puts it in context", (core) =>
    Object.assign(core.blocks[1] ?? {}, { lane: "exception" }),
  );
});

test("rows that refer only to each other are orphans", () => {
  const faults = faultsAfter((core) => {
    core.units.push({ ...row(core.units, MAIN), id: "app.py::spare", owner: "owner:spare" });
    core.owners.push({ ...row(core.owners, "owner:main"), id: "owner:spare", unit: "app.py::spare" });
    core.conditions.push({ ...row(core.conditions, "condition:if"), id: "condition:spare" });
  });
  expect(faults).toEqual(
    ["units[app.py::spare]", "owners[owner:spare]", "conditions[condition:spare]"].map(
      (name) => `${name} is an orphan: no evidence leads to it`,
    ),
  );
});

describe("a met obligation", () => {
  const assembly = (core: Core) => row(core.obligations, "obligation:assembly");

  test("has evidence", () => {
    expectOnly("is met without evidence", (core) => Object.assign(assembly(core), { evidence: [] }));
  });

  test("has evidence of a level that its kind accepts", () => {
    expectOnly("entry does not accept inferred", (core) =>
      Object.assign(row(core.entries, "entry:app"), { level: "inferred" }),
    );
    expectOnly("failure does not accept inferred", (core) => Object.assign(assembly(core), { kind: "failure" }));
  });

  test("crosses no unknown, though an unknown obligation may", () => {
    expectOnly("crosses unknown:hook", (core) => assembly(core).steps.push("unknown:hook"));
    expect(faultsAfter((core) => Object.assign(assembly(core), { state: "unknown", steps: ["unknown:hook"] }))).toEqual(
      [],
    );
  });

  test("may cross a declared edge, but not a named one", () => {
    const withLevel = (level: string) => (core: Core) =>
      Object.assign(row(core.relations, "relation:construct"), { level });
    expect(faultsAfter(withLevel("declared"))).toEqual([]);
    expectOnly("which is only named", withLevel("named"));
  });
});
