import { test } from "vitest";
import { check } from "./fixture.js";

test("methods are found in C3 order", () =>
  check(`
    class Root:
        def m(self): ...
    class Left(Root): ...
    class Right(Root):
        def m(self): ...
    class Both(Left, Right): ...
    Both().m()  # resolved: Both(); inferred: Right.m
    Left().m()  # resolved: Left(); inferred: Root.m
  `));

test("super() goes to the next class, which a subclass can change", () =>
  check(`
    class Root:
        def m(self): ...
    class Left(Root):
        def m(self): super().m()  # resolved: Root.m | Right.m
    class Right(Root):
        def m(self): super(Right, self).m()  # resolved: Root.m
    class Both(Left, Right):
        def m(self): super().m()  # resolved: Left.m
  `));

test("a mixin reaches the classes that it is mixed into", () =>
  check(`
    class Mixin:
        def run(self):
            self.step()  # inferred: Job.step
            super().close()  # resolved: Base.close
            self.absent()  # unknown: untyped-receiver [Stranger.absent?]
    class Base:
        def close(self): ...
    class Job(Mixin, Base):
        def step(self): ...
    class Stranger:
        def step(self): ...
        def absent(self): ...
  `));

test("a call on a base is virtual and lists the overrides; one on an exact class is not", () =>
  check(`
    class Base:
        def run(self):
            self.step()  # resolved: Base.step | A.step | B.step
            self.__own()  # resolved: Base.__own
        def step(self): ...
        def __own(self): ...
    class B(Base):
        def step(self): ...
        def __own(self): ...
    class A(Base):
        def step(self): ...
    Base().step()  # resolved: Base(); inferred: Base.step
  `));

test("siblings agree on their base's method, and strangers on nothing", () =>
  check(`
    class Base:
        def m(self): ...
    class A(Base):
        def m(self): ...
    class B(Base):
        def m(self): ...
    class Duck:
        def m(self): ...
    a, b, duck = A(), B(), Duck()  # resolved: A(); resolved: B(); resolved: Duck()
    for x in (a, b): x.m()  # inferred: Base.m | A.m | B.m
    for y in (a, duck): y.m()  # unknown: several-targets [A.m, Duck.m]
    for kind in (A, B): kind()  # unknown: several-targets [A, B]
    for family in (Base, A): family()  # inferred: Base() | A()
    for other in (A, Duck): other()  # unknown: several-targets [A, Duck]
  `));

test("a base outside the project, or a computed one, may come first", () =>
  check(`
    import threading
    class Mixin:
        def start(self): ...
    class First(Mixin, threading.Thread): ...
    class Second(threading.Thread, Mixin): ...
    def make(base):
        class Third(base, Mixin): ...
        Third().start()  # resolved: make.Third(); unknown: untyped-receiver [Mixin.start]
    First().start()  # resolved: First(); inferred: Mixin.start
    First().join()  # resolved: First(); foreign: threading.Thread().join
    Second().start()  # resolved: Second(); unknown: untyped-receiver [Mixin.start]
  `));

test("constructing runs the inherited initializer, and class and static methods bind as they should", () =>
  check(`
    class Tool:
        def use(self): ...
    class Base:
        def __init__(self): ...
        @classmethod
        def make(cls, tool):
            tool.use()  # inferred: Tool.use
            return cls()  # inferred: Base(); inferred: Base.__init__
        @staticmethod
        def apply(tool): tool.use()  # inferred: Tool.use
    class Sub(Base): ...
    tool = Tool()  # resolved: Tool()
    Sub.make(tool)  # resolved: Base.make
    Sub().apply(tool)  # resolved: Sub(); resolved: Base.__init__; inferred: Base.apply
  `));

test("a class attribute can hold a class", () =>
  check(`
    class Parser:
        def parse(self): ...
    class App:
        parser_class = Parser
        unset = None
        def run(self):
            self.parser_class().parse()  # inferred: Parser(); inferred: Parser.parse
            self.unset().parse()  # unknown: untyped-receiver; unknown: untyped-receiver [Parser.parse?]
  `));

test("a property is called by reading it, and its setter takes what is assigned", () =>
  check(`
    from functools import cached_property
    class Db:
        def open(self): ...
    class App:
        @property
        def db(self): return self._db
        @db.setter
        def db(self, value): self._db = value
        @cached_property
        def spare(self): return Db()  # resolved: Db()
        def plain(self): return Db()  # resolved: Db()
    app = App()  # resolved: App()
    app.db = Db()  # inferred: App.db#2; resolved: Db()
    app.db.open()  # inferred: App.db; inferred: Db.open
    app.spare.open()  # inferred: App.spare; inferred: Db.open
    app.plain.open()  # unknown: untyped-receiver [Db.open?]
  `));

test("a patched method is no longer proven", () =>
  check(`
    def fake(): ...
    class A:
        def on_class(self): ...
        def on_instance(self): ...
        def by_setattr(self): ...
        def untouched(self): ...
    a = A()  # resolved: A()
    A.on_class = a.on_instance = fake
    setattr(A, "by_setattr", fake)
    a.on_class()  # unknown: several-targets [A.on_class, fake]
    a.on_instance()  # unknown: several-targets [A.on_instance, fake]
    a.by_setattr()  # unknown: several-targets [A.by_setattr, fake]
    a.untouched()  # inferred: A.untouched
  `));

test("__new__ and __class__ can change what an object is", () =>
  check(`
    class Other:
        def m(self): ...
    class Factory:
        def __new__(cls): return Other()  # resolved: Other()
        def m(self): ...
    class Single:
        def __new__(cls): return super().__new__(cls)
        def m(self): ...
        def clone(self):
            twin = Other()  # resolved: Other()
            twin.__class__ = self.__class__
            twin.m()  # inferred: Single.m
    Factory().m()  # resolved: Factory(); resolved: Factory.__new__; unknown: several-targets [Factory.m, Other.m]
    Single().m()  # resolved: Single(); resolved: Single.__new__; inferred: Single.m
  `));

test("__getattr__ answers for what a class lacks, and __call__ for the instance", () =>
  check(`
    class Real:
        def m(self): ...
    class Proxy:
        def __getattr__(self, name): ...
        def __call__(self): ...
    real, proxy = Real(), Proxy()  # resolved: Real(); resolved: Proxy()
    for each in (real, proxy): each.m()  # unknown: computed-name [Real.m]
    proxy()  # inferred: Proxy.__call__
    real()  # unknown: untraced-value
  `));

test("a record's constructor fills its fields", () =>
  check(`
    from dataclasses import dataclass, field
    from typing import Any, Callable, ClassVar, NamedTuple
    def start(): ...
    def stop(): ...
    class Log:
        def add(self): ...
    @dataclass
    class Job:
        count: ClassVar[int] = 0
        run: Callable
        undo: Callable
        log: Any = field(default_factory=Log)
    class Pair(NamedTuple):
        first: Callable
        second: Callable
    class Plain:
        run: Callable
    job = Job(start, undo=stop)  # resolved: Job(); callback: start; callback: stop
    job.run()  # inferred: start
    job.undo()  # inferred: stop
    job.log.add()  # inferred: Log.add
    _, second = Pair(start, stop)  # resolved: Pair(); callback: start; callback: stop
    second()  # inferred: stop
    Plain(start).run()  # resolved: Plain(); callback: start; unknown: untyped-receiver
  `));

test("classes that inherit from each other end", () =>
  check(`
    #- a.py
    import b
    class A(b.B):
        def m(self): self.m()  # resolved: A.m
    #- b.py
    import a
    class B(a.A): ...
  `));

test("a method from a mixin agrees with the base that all receivers share", () =>
  check(`
    class Base:
        def m(self): ...
    class Mixin:
        def m(self): ...
    class A(Base): ...
    class B(Mixin, Base): ...
    a, b, bare = A(), B(), Mixin()  # resolved: A(); resolved: B(); resolved: Mixin()
    for x in (a, b): x.m()  # inferred: Base.m | Mixin.m
    for y in (a, bare): y.m()  # unknown: several-targets [Base.m, Mixin.m]
  `));

test("a class that extends a collection holds items, unless it overrides the way to them", () =>
  check(`
    from typing import Dict
    class Job:
        def run(self): ...
    class Jobs(list):
        def run_all(self):
            for job in self: job.run()  # inferred: Job.run
    class Declared(Dict[str, Job]): ...
    class Hiding(dict):
        def __getitem__(self, key): return self.fallback
    job, jobs, hiding = Job(), Jobs(), Hiding()  # resolved: Job(); resolved: Jobs(); resolved: Hiding()
    jobs.append(job)  # foreign: builtins.list().append
    hiding["a"] = job
    hiding["a"].run()  # inferred: Hiding.__getitem__; unknown: untyped-receiver [Job.run?]
    def use(declared: Declared): declared["a"].run()  # inferred: Job.run
  `));

test("a proxy that only forwards has its target's methods", () =>
  check(`
    class Real:
        def m(self): ...
    class Forwards:
        def __init__(self, target): self.target = target
        def __getattr__(self, name): return getattr(self.target, name)
    class Renames(Forwards):
        def __getattr__(self, name): return getattr(self.target, "x" + name)
    real = Real()  # resolved: Real()
    for kind in [Forwards]: kind(kind(real)).m()  # inferred: Forwards(); inferred: Forwards.__init__; inferred: Forwards(); inferred: Forwards.__init__; inferred: Real.m
    Renames(real).m()  # resolved: Renames(); resolved: Forwards.__init__; unknown: computed-name [Real.m?]
  `));

test("the members of an enumeration are its instances", () =>
  check(`
    import enum
    class Color(enum.Enum):
        RED = 1
        def paint(self): ...
    class Plain:
        RED = 1
        def paint(self): ...
    Color.RED.paint()  # inferred: Color.paint
    Color["RED"].paint()  # inferred: Color.paint
    for color in Color: color.paint()  # inferred: Color.paint
    Plain.RED.paint()  # unknown: untyped-receiver [Color.paint?, Plain.paint?]
  `));

test("type() with three arguments makes a subclass", () =>
  check(`
    class Base:
        def m(self): ...
    type("Made", (Base,), {})().m()  # inferred: Base(); inferred: Base.m
    def make(bases): type("Made", bases, {})().m()  # unknown: untraced-value; unknown: untyped-receiver [Base.m?]
  `));

test("an abstract mapping's values are what __getitem__ gives", () =>
  check(`
    from collections.abc import Mapping
    class Job:
        def run(self): ...
    class Jobs(Mapping):
        def __getitem__(self, key): return Job()  # resolved: Job()
        def run_all(self):
            for job in self.values(): job.run()  # inferred: Job.run
            for key in self: key.run()  # unknown: untyped-receiver [Job.run?]
  `));

test("a function that is put on a class takes its arguments as Python gives them", () =>
  check(`
    def a(): ...
    def static(first): first()  # inferred: a
    def attached(self, first): first()  # inferred: a
    class A:
        s = staticmethod(static)  # callback: static
    A.m = attached
    obj = A()  # resolved: A()
    obj.s(a)  # inferred: static; callback: a
    obj.m(a)  # inferred: attached; callback: a
  `));

test("a private name belongs to the class that it is written in", () =>
  check(`
    class A:
        def __hidden(self): ...
        def run(self): self.__hidden()  # resolved: A.__hidden
    class B(A):
        def run(self): self.__hidden()  # unknown: untyped-receiver
    class C(A):
        def __hidden(self): ...
    def f(a: A): a._A__hidden()  # inferred: A.__hidden
  `));

test("a metaclass's methods belong to its classes, and not to their instances", () =>
  check(`
    class Meta(type):
        def __new__(mcs, *args):
            made = super().__new__(mcs, *args)
            made.prepare()  # inferred: Meta.prepare
            return made
        def prepare(cls): cls.ready()  # resolved: A.ready
    class A(metaclass=Meta):
        @classmethod
        def ready(cls): ...
    class B(A): pass
    B.prepare()  # inferred: Meta.prepare
    def f(a: A): a.prepare()  # unknown: untyped-receiver [Meta.prepare?]
  `));

test("a metaclass's __call__ runs on construction, and may give another object", () =>
  check(`
    class Once(type):
        def __call__(cls): return super().__call__()
    class Swap(type):
        def __call__(cls): return A()  # resolved: A(); resolved: Once.__call__
    class A(metaclass=Once):
        def m(self): ...
    class B(metaclass=Swap):
        def m(self): ...
    A().m()  # resolved: A(); resolved: Once.__call__; inferred: A.m
    B().m()  # resolved: B(); resolved: Swap.__call__; unknown: several-targets [A.m, B.m]
  `));

test("a class that extends tuple holds what it was made with", () =>
  check(`
    class A:
        def m(self): ...
    class Row(tuple):
        def __new__(cls, first): return super().__new__(cls, [first])
    class Other(tuple): pass
    def f(a: A, rest: Other):
        for item in Row(a): item.m()  # resolved: Row(); resolved: Row.__new__; inferred: A.m
        for item in rest: item.m()  # unknown: untyped-receiver [A.m?]
  `));

test("a setter that is never used adds nothing, but a method that is never called may", () =>
  check(`
    class A:
        def m(self): ...
    class Holder:
        def __init__(self, a: A): self._kept = self._open = a
        @property
        def kept(self): return self._kept
        @kept.setter
        def kept(self, value): self._kept = value
        def set_open(self, value): self._open = value
        def run(self):
            self._kept.m()  # inferred: A.m
            self._open.m()  # unknown: untyped-receiver [A.m]
  `));

test("a method that a dataclass generates hides that of its base", () => {
  check(`
    from dataclasses import dataclass
    class Base:
        def __init__(self): ...
    class Job:
        def run(self): ...
    @dataclass(frozen=True)
    class Made(Base):
        job: object
    @dataclass(init=False)
    class Kept(Base): ...
    def main():
        Kept()  # resolved: Kept(); resolved: Base.__init__
        made = Made(Job())  # resolved: Made(); resolved: Job()
        made.job.run()  # inferred: Job.run
  `);
});

test("closing and nullcontext do not enter what they are given", () => {
  check(`
    from contextlib import closing, nullcontext
    class Line:
        def __enter__(self): ...
        def __exit__(self, *error): ...
        def close(self): ...
        def send(self): ...
    def main():
        with closing(Line()) as line:  # resolved: Line(); release: Line.close
            line.send()  # inferred: Line.send
        with nullcontext(Line()) as other:  # resolved: Line()
            other.send()  # inferred: Line.send
  `);
});
