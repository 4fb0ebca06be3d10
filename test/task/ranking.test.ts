import { expect, test } from "vitest";
import { termsIn } from "../../src/search/words.js";
import { project } from "../pack/project.js";
import { ask, LIBRARY } from "./fixture.js";

test.each([
  ["inflected words", "reminders are not sent", "lib/mail.py::sendReminder"],
  ["an identifier", "overdue_fine gives too much", "lib/fines.py::overdue_fine"],
  ["a dotted name", "Ledger.close is slow", "lib/ledger.py::Ledger.close"],
  ["an error message", "I get: a loan cannot end before it starts", "lib/fines.py::overdue_fine"],
  ["a path", "something in lib/mail.py", "lib/mail.py::sendReminder"],
  ["Chinese", "为什么不能免除罚款", "lib/fines.py::waive"],
  ["Russian, in another case", "ОТМЕНА не работает", "lib/fines.py::waive"],
  ["a word that only a test has", "zebra", "tests/test_fines.py::test_shadowed"],
])("finds a unit by %s", async (_, text, unit) => {
  expect((await ask(project(LIBRARY), text, { withCore: false })).units[0]).toBe(unit);
});

test.each([
  ["CPython, from another release", '  File "/srv/venv/site-packages/lib/fines.py", line 900, in waive\n'],
  ["CPython on Windows", '  File "C:\\app\\lib\\fines.py", line 11, in waive\n'],
  ["pytest", "lib/fines.py:11: in waive\n"],
  ["pytest's last line", "lib/fines.py:11: AttributeError\n"],
  ["IPython", "File ~/app/lib/fines.py:11, in waive(member)\n"],
  ["a link", "https://example.com/o/r/blob/main/lib/fines.py#L11"],
])("reads a frame as %s writes it", async (_, text) => {
  const answer = await ask(project(LIBRARY), text, { withCore: false });
  expect(answer.delta?.blocks.filter(({ why }) => why.includes("cited in the task"))).toMatchObject([
    { unit: "lib/fines.py::waive" },
  ]);
});

test("takes no frame of another package for one of the project", async () => {
  const answer = await ask(project(LIBRARY), 'File "/srv/other/fines.py", line 11, in waive', { withCore: false });
  expect(answer.block("waive")?.why).not.toContain("cited in the task");
});

test("a path keeps the search to itself, and a unit comes first", async () => {
  const p = project(LIBRARY);
  expect((await ask(p, "overdue fine", { paths: ["./lib/mail.py"] })).units[0]).toBe("lib/mail.py::sendReminder");
  expect((await ask(p, "stores", { paths: ["tests/"] })).units[0]).toBe("tests/test_fines.py::test_stores");
  const asked = await ask(p, "overdue fine", { units: ["waive", "lib/fines.py:10"] });
  expect(asked.delta?.blocks.slice(0, 2)).toMatchObject([
    { unit: "lib/fines.py::waive", required: true, why: ["asked for"] },
    { unit: "lib/fines.py::overdue_fine", required: false },
  ]);
});

test("a hint that names nothing is refused, with the nearest that does", async () => {
  const p = project(LIBRARY);
  await expect(ask(p, "x", { paths: ["lib/fine.py"] })).rejects.toMatchObject({
    diagnostic: { code: "no-such-path", help: "did you mean lib/fines.py?" },
  });
  await expect(ask(p, "x", { units: ["wave"] })).rejects.toMatchObject({ diagnostic: { code: "no-such-unit" } });
});

test("splits names into parts, and keeps the whole", () => {
  expect(termsIn("parseHTTPHeaders of __init__")).toEqual(["parsehttphead", "pars", "http", "header", "init"]);
  expect(termsIn("ｇｒößｅ 订单号")).toEqual(["größe", "订单", "单号"]);
});
