import { expect, test } from "vitest";
import { remedyFor } from "../../src/pack/compile/remedies.js";
import { built, find } from "./project.js";

const TWICE = `
  #- main.py
  def start():
      print("start")

  def stop():
      print("stop")

  EARLY = {"start": start, "go": start}
  LATE = {"stop": stop, "end": stop}

  def main():
      while True:
          word = input()
          action = EARLY[word]
          action()
          action = LATE[word]
          action(word)

  if __name__ == "__main__":
      main()
`;

test("a call that a unit makes twice is one call, with the candidates of both places", async () => {
  const p = await built(TWICE);
  const { core } = p.pack();
  expect(core.unknowns.filter(({ call }) => call === "action")).toHaveLength(2);
  expect(p.prefix().match(/^- .*calls `action`.*/gm)).toEqual([
    expect.stringMatching(/^- no component is built.* Candidates: `main.py::start, stop`$/),
    expect.stringMatching(/^- no write of durable state.* Candidates: `main.py::start, stop`$/),
  ]);
  expect(p.prefix()).not.toContain("Some other quoted calls");
  const assembly = find(core.obligations, ({ kind }) => kind === "assembly");
  expect(remedyFor(assembly, core)?.settings.declarations).toEqual([
    { from: "main.py::main", call: "action", to: ["main.py::start", "main.py::stop"] },
  ]);
});
