import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { INVENTORY_KINDS } from "../../src/contract/inventory.js";
import { example, project } from "../pack/project.js";
import { kpack } from "./kpack.js";

const schema = JSON.parse(readFileSync(new URL("../../schemas/v2/inventory.schema.json", import.meta.url), "utf8"));

test("the JSON has every kind, fits its schema, and places each row in the source", () => {
  const p = project(example("lockers"));
  const listed = JSON.parse(kpack(p.root, ["inventory", "--json"]).stdout);
  const fits = new Ajv({ allowUnionTypes: true }).compile(schema);
  expect(fits(listed) || fits.errors).toBe(true);
  expect(INVENTORY_KINDS.filter((kind) => listed[kind].length === 0)).toEqual(["commands"]);
  const route = listed.routes.find(({ path }) => path === "/api/stations/{station_id}/parcels");
  expect(route).toMatchObject({ methods: ["POST"], handler: "lockers/api/couriers.py::drop_off" });
  expect(route.guards.join()).toContain("require_courier");
  expect(p.read(route.place.path).split("\n")[route.place.line - 1]).toContain('@router.post("/parcels"');
  expect(listed.settings.filter(({ required }) => required).map(({ name }) => name)).toEqual([
    "LOCKERS_COURIER_KEY",
    "LOCKERS_DATABASE_URL",
  ]);
  expect(existsSync(join(p.root, ".kpack"))).toBe(false);
});

test("a kind and a text narrow the tables, and no match is said to be none", () => {
  const p = project(example("lockers"));
  const { status, stdout } = kpack(p.root, ["inventory", "routes", "COLLECT"]);
  expect(status).toBe(0);
  expect(stdout.trim().split("\n")).toEqual([
    "routes (1)",
    expect.stringMatching(/^ {2}methods +path +handler/),
    expect.stringMatching(/^ {2}POST +\/api\/parcels\/\{parcel_id\}\/collect .*owners.py:\d+$/),
  ]);
  expect(kpack(p.root, ["inventory", "models", "zebra"]).stdout).toBe('nothing holds "zebra" among models\n');
  expect(kpack(p.root, ["inventory", "rootes"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("routes"),
  });
});

test("a control character in a row is spelled out", () => {
  const p = project({ "main.py": 'import os\nos.environ.get("A\\x1b[2J", "b\\x1b[2J")\n' });
  const { stdout } = kpack(p.root, ["inventory", "settings"]);
  expect(stdout).toContain("settings (1)");
  expect(stdout).not.toContain("\x1b");
});
