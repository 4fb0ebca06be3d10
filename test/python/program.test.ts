import { expect, test } from "vitest";
import { Program } from "../../src/python/graph/program.js";
import { layoutOf } from "../../src/python/link/layout.js";
import { filesOf, link } from "./fixture.js";

const edges = (program: Program) => program.links.all.map(({ from, kind, to }) => `${from.id} ${kind} ${to.id}`);

test("the order of the files changes no candidate list", () => {
  const fixture = `
    #- zz.py
    class Z:
        def ring(self): ...
    #- aa.py
    class A:
        def ring(self): ...
    #- use.py
    def f(o): o.ring()
  `;
  for (const files of [filesOf(fixture), filesOf(fixture).reverse()]) {
    const program = link(files);
    const verdicts = files.flatMap((file) => program.sitesOfFile(file).map(({ verdict }) => verdict));
    const candidates = verdicts.flatMap((verdict) => (verdict.is === "unknown" ? verdict.candidates : []));
    expect(candidates.map(({ id }) => id)).toEqual(["aa.py::A.ring", "zz.py::Z.ring"]);
  }
});

test("a class inherits from its written bases, through aliases, subscripts and with_metaclass", () => {
  const program = link(
    filesOf(`
      import six
      class Root: ...
      Alias = Root
      class A(Alias[int], metaclass=type): ...
      class B(six.with_metaclass(type, A), dict): ...
    `),
  );
  expect(edges(program)).toEqual(["main.py::A inherit main.py::Root", "main.py::B inherit main.py::A"]);
});

test("a double that is linked later changes nothing proven before", () => {
  const files = filesOf(`
    #- app.py
    class Db:
        def open(self): ...
    def run(db): db.open()
    run(Db())
    #- test_app.py
    from app import run
    class Fake:
        def open(self): ...
    run(Fake())
  `);
  const staged = new Program(files, [], layoutOf([]));
  staged.link(files.slice(0, 1));
  staged.link(files);
  expect(edges(staged)).toContain("app.py::run call app.py::Db.open");
  expect(edges(link(files))).not.toContain("app.py::run call app.py::Db.open");
});

test("the order of the files changes no link", () => {
  const fixture = `
    #- b.py
    from a import f
    def g(): f()
    #- a.py
    def f(): f()
  `;
  expect(edges(link(filesOf(fixture)))).toEqual(["a.py::f call a.py::f", "b.py::g call a.py::f"]);
  expect(edges(link(filesOf(fixture).reverse()))).toEqual(edges(link(filesOf(fixture))));
});
