import { expect, test } from "vitest";
import { remedyFor } from "../../src/pack/compile/remedies.js";
import { built, find } from "./project.js";

const main = (body: string, before = "") =>
  `${before}\ndef main():\n    ${body}\n\nif __name__ == "__main__":\n    main()\n`;

async function remedy(files: Parameters<typeof built>[0], kind: string) {
  const p = await built(files);
  const { core } = p.pack();
  return {
    p,
    ...remedyFor(
      find(core.obligations, (row) => row.kind === kind),
      core,
    ),
  };
}

test.each([
  ["is skipped", new Uint8Array([0x78, 0x20, 0x3d, 0x20, 0x22, 0xff, 0x22, 0x0a])],
  ["has syntax errors", "def broken((((:\n"],
])("an import that %s is to be mended", async (_, other) => {
  const files = { "main.py": main("print(1)", "import other"), "other.py": other };
  expect((await remedy(files, "persistence")).advice).toBe("Mend that file.");
});

test("source that a note quotes is not taken for its cause", async () => {
  const files = { "main.py": main('open("syntax errors.log").read()') };
  expect((await remedy(files, "ownership")).advice).toBe("Release it, in `with` or `finally`.");
});

test("an entry that is advised is added to the primary ones, and closes the obligation", async () => {
  const chain = Array.from({ length: 9 }, (_, at) => `def step${at}():\n    step${at + 1}()\n`).join("\n");
  const files = {
    "main.py": main(
      "STEPS[input()]()",
      `${chain}\ndef step9():\n    open("a", "w").close()\n\nSTEPS = {"all": step0, "none": print}`,
    ),
  };
  const { p, settings } = await remedy(files, "persistence");
  expect(settings?.entries).toEqual(["main.py::<main>", expect.stringMatching(/^main.py::step\d$/)]);
  await p.build(settings);
  const { entries, obligations } = p.pack().core;
  expect(entries).toContainEqual(expect.objectContaining({ form: "main-guard", primary: true }));
  expect(find(obligations, ({ kind }) => kind === "persistence").state).toBe("met");
});
