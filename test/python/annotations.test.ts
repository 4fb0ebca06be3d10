import { test } from "vitest";
import { check } from "./fixture.js";

test("plain, quoted, optional and union annotations name the receiver", () =>
  check(`
    from typing import Annotated, Any, NewType, Optional, Union
    class Db:
        def open(self): ...
    class File:
        def open(self): ...
    Alias = Optional[Db]
    Fresh = NewType("Fresh", Db)
    def f(a: Db, b: "Db", c: Optional["Db"], d: Db | None, e: "None | Db", g: Annotated[Db, 1], h: Alias, i: Fresh):
        a.open()  # inferred: Db.open
        b.open()  # inferred: Db.open
        c.open()  # inferred: Db.open
        d.open()  # inferred: Db.open
        e.open()  # inferred: Db.open
        g.open()  # inferred: Db.open
        h.open()  # inferred: Db.open
        i.open()  # inferred: Db.open
    def near(a: Union[Db, File], b: Any, c: Union[Db, Any]):
        a.open()  # unknown: several-targets [Db.open, File.open]
        b.open()  # unknown: untyped-receiver [Db.open?, File.open?]
        c.open()  # unknown: untyped-receiver [Db.open?, File.open?]
  `));

test("container annotations name the items", () =>
  check(`
    from typing import Any, Dict, Iterator, Tuple, Type
    class Db:
        def open(self): ...
    def f(a: list[Db], b: Dict[str, Db], c: Tuple[Any, Db], d: Iterator[Db], e: Type[Db], *rest: Db):
        a[0].open()  # inferred: Db.open
        for key, value in b.items():
            value.open()  # inferred: Db.open
            key.open()  # unknown: untyped-receiver [Db.open?]
        c[1].open()  # inferred: Db.open
        c[0].open()  # unknown: untyped-receiver [Db.open?]
        next(d).open()  # inferred: Db.open
        e().open()  # inferred: Db(); inferred: Db.open
        rest[0].open()  # inferred: Db.open
  `));

test("type comments count, and type: ignore does not", () =>
  check(`
    class Db:
        def open(self): ...
    class App:
        def f(self, a, b):
            # type: (Db, int) -> Db
            a.open()  # inferred: Db.open
            c = b  # type: Db
            c.open()  # inferred: Db.open
            self.f(a, b).open()  # resolved: App.f; inferred: Db.open
        def g(self,
              a,  # type: Db
              b,  # type: ignore
              ):
            a.open()  # inferred: Db.open
            b.open()  # unknown: untyped-receiver [Db.open?]
  `));

test("a declared attribute, variable or result outweighs what cannot be traced", () =>
  check(`
    #- db.py
    class Db:
        def open(self): ...
    #- main.py
    import pickle
    from typing import TYPE_CHECKING, cast
    if TYPE_CHECKING:
        from db import Db
    def load(raw) -> "Db": return pickle.loads(raw)
    class App:
        field: Db
        def __init__(self, raw):
            self.own: Db = raw
            self.bare = raw
        def reset(self, raw):
            self.own = later = raw
            local: Db
            local = raw
            local.open()  # inferred: db.py::Db.open
            later.open()  # unknown: untyped-receiver [db.py::Db.open?]
            cast("Db", raw).open()  # inferred: db.py::Db.open
            load(raw).open()  # resolved: load; inferred: db.py::Db.open
            self.field.open()  # inferred: db.py::Db.open
            self.own.open()  # inferred: db.py::Db.open
            self.bare.open()  # unknown: untyped-receiver [db.py::Db.open?]
  `));

test("a protocol names no class, so the values decide", () =>
  check(`
    from typing import Protocol
    class Opens(Protocol):
        def open(self): ...
    class Db:
        def open(self): ...
    def given(x: Opens): x.open()  # inferred: Db.open
    def never(x: Opens): x.open()  # unknown: untyped-receiver [Db.open?, Opens.open?]
    given(Db())  # resolved: given; resolved: Db()
  `));

test("isinstance narrows only where it held", () =>
  check(`
    class Db:
        def open(self): ...
    def branch(x):
        if isinstance(x, Db):
            x.open()  # inferred: Db.open
        else:
            x.open()  # unknown: untyped-receiver [Db.open?]
        x.open()  # unknown: untyped-receiver [Db.open?]
    def guard(x):
        if not isinstance(x, Db):
            return x.open()  # unknown: untyped-receiver [Db.open?]
        x.open()  # inferred: Db.open
    def asserted(x):
        assert isinstance(x, Db)
        x.open()  # inferred: Db.open
    def inline(x):
        isinstance(x, Db) and x.open()  # inferred: Db.open
        isinstance(x, Db) or x.open()  # unknown: untyped-receiver [Db.open?]
        x.open() if isinstance(x, Db) else None  # inferred: Db.open
        [y.open() for y in x if isinstance(y, Db)]  # inferred: Db.open
  `));

test("a value that is converted unless it has the type, has the type", () =>
  check(`
    class Db:
        def open(self): ...
    def always(x):
        if not isinstance(x, Db):
            x.open()  # unknown: untyped-receiver [Db.open?]
            x = Db()  # resolved: Db()
        x.open()  # inferred: Db.open
    def sometimes(x, c):
        if not isinstance(x, Db):
            if c: x = Db()  # resolved: Db()
        x.open()  # unknown: untyped-receiver [Db.open]
  `));

test("an annotation means what TYPE_CHECKING binds", () =>
  check(`
    import typing
    class Real:
        def open(self): ...
    if typing.TYPE_CHECKING:
        Db = Real
    else:
        Db = object
    def f(db: Db): db.open()  # inferred: Real.open
    Db()  # foreign: builtins.object
  `));

test("a bound, a callable's result or a typed dict speaks for callers that are not seen", () =>
  check(`
    from typing import Any, Callable, TypedDict, TypeVar
    class A:
        def m(self): ...
    class Row(TypedDict):
        known: A
        vague: Any
    Free = TypeVar("Free")
    T = TypeVar("T", bound="A")
    def f(x: T, y: Free, make: Callable[[], A] | None, row: Row):
        x.m()  # inferred: A.m
        y.m()  # unknown: untyped-receiver [A.m?]
        make().m()  # unknown: parameter; inferred: A.m
        make.other().m()  # unknown: untyped-receiver; unknown: untyped-receiver [A.m?]
        row["known"].m()  # inferred: A.m
        row["vague"].m()  # unknown: untyped-receiver [A.m?]
  `));

test("a generic function gives an instance of the class that each caller passes", () =>
  check(`
    from typing import Optional, TypeVar
    T = TypeVar("T")
    class A:
        def m(self): ...
    class B:
        def m(self): ...
    def find(kind: type[T], where) -> Optional[T]: return where[kind]
    def every[U](kind: type[U], where) -> list[U]: return where
    def other(kind: type[T], where): return where[kind]
    def f(where):
        find(A, where).m()  # resolved: find; inferred: A.m
        every(kind=B, where=where)[0].m()  # resolved: every; inferred: B.m
        other(A, where).m()  # resolved: other; unknown: untyped-receiver [A.m?, B.m?]
  `));
