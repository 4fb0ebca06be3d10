import { join } from "node:path";
import { expect, test } from "vitest";
import { verify } from "../../src/operations/certify/commands.js";
import { openWorkspace } from "../../src/operations/project/workspace.js";
import { EXAMPLES } from "./project.js";

test.each([
  ["linkcheck", "complete"],
  ["lockers", "complete"],
  ["shop", "partial"],
])("the committed pack of %s verifies, and is %s", async (name, value) => {
  const { diagnostics, status } = await verify(openWorkspace(join(EXAMPLES, name), { useCache: false }));
  expect(diagnostics).toEqual([]);
  expect(status.value).toBe(value);
});
