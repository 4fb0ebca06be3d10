import { test } from "vitest";
import { check } from "./fixture.js";

test("a loop, a comprehension and unpacking call __iter__ and __next__", () =>
  check(`
    from typing import Iterator
    class Count:
        def __iter__(self) -> Iterator[int]: return self
        def __next__(self): ...
    class Bag:
        def __iter__(self): yield 1
    count, bag = Count(), Bag()  # resolved: Count(); resolved: Bag()
    for n in count: pass  # inferred: Count.__iter__; inferred: Count.__next__
    [n for n in bag]  # inferred: Bag.__iter__
    a, b = bag  # inferred: Bag.__iter__
    [*bag]  # inferred: Bag.__iter__
    print(*bag)  # inferred: Bag.__iter__
    for i, n in enumerate(bag): pass  # inferred: Bag.__iter__
    next(count)  # inferred: Count.__next__
    for each in [bag]: pass
    print(bag)
    def either(flag):
        for n in count if flag else bag: pass  # unknown: several-targets [Bag.__iter__, Count.__iter__, Count.__next__]
  `));

test("an async loop calls only the async methods", () =>
  check(`
    class Feed:
        def __iter__(self): yield 1
        def __aiter__(self): return self
        async def __anext__(self): ...
    async def read(feed: Feed):
        async for n in feed: pass  # inferred: Feed.__aiter__; inferred: Feed.__anext__
        [n async for n in feed]  # inferred: Feed.__aiter__; inferred: Feed.__anext__
        for n in feed: pass  # inferred: Feed.__iter__
  `));

test("raising a class constructs it, and raising an instance does not", () =>
  check(`
    class Broken(Exception):
        def __init__(self): ...
    def bare(): raise Broken  # resolved: Broken(); resolved: Broken.__init__
    def caused(error): raise Broken from error  # resolved: Broken(); resolved: Broken.__init__
    def again(error: Broken): raise error
  `));

test("a subscript and an assignment call their special methods", () =>
  check(`
    class Table:
        def __getitem__(self, key): ...
        def __setitem__(self, key, value): ...
        def __delitem__(self, key): ...
        def __len__(self): ...
    def use(table: Table, plain: dict, typed: "Table[int]"):
        table[1]  # inferred: Table.__getitem__
        table[1] = 2  # inferred: Table.__setitem__
        del table[1]  # inferred: Table.__delitem__
        len(table)  # inferred: Table.__len__
        plain[1]
  `));

test("a module's __getattr__ runs for the names that it lacks", () =>
  check(`
    #- lazy/__init__.py
    import importlib
    def present(): ...
    def __getattr__(name): return getattr(importlib.import_module("lazy.heavy"), name)
    #- lazy/heavy.py
    def train(): ...
    #- main.py
    import lazy
    from lazy import train  # inferred: lazy/__init__.py::__getattr__
    from lazy import heavy, present
    lazy.train()  # inferred: lazy/__init__.py::__getattr__; unknown: computed-name [lazy/heavy.py::train]
    train()  # unknown: computed-name [lazy/heavy.py::train]
    lazy.present()  # resolved: lazy/__init__.py::present
  `));

test("dotted paths in tables and settings are the candidates of what is imported by them", () =>
  check(`
    #- shop/stores.py
    class Disk: ...
    class Cloud: ...
    class Unlisted: ...
    def tidy(): ...
    #- shop/settings.py
    import os
    STORES = {"disk": "shop.stores.Disk", "other": "vendor.Store"}
    STORES["cloud"] = "shop.stores.Cloud"
    JOBS = [{"title": "shop.stores.Unlisted", "run": "shop.stores:tidy"}]
    DEFAULT = os.environ.get("STORE", "shop.stores.Disk")
    #- main.py
    import importlib, pkgutil
    from shop import settings
    def load(path):
        module, name = path.rsplit(".", 1)
        return getattr(importlib.import_module(module), name)
    def pick(kind):
        store = load(settings.STORES[kind])  # resolved: load
        store()  # unknown: computed-name [shop/stores.py::Cloud, shop/stores.py::Disk]
        default = load(settings.DEFAULT)  # resolved: load
        default()  # unknown: computed-name [shop/stores.py::Disk]
    for job in settings.JOBS:
        pkgutil.resolve_name(job["run"])()  # unknown: imported-by-name [shop/stores.py::tidy]
    for kind, path in settings.STORES.items():
        pkgutil.resolve_name(path)()  # unknown: imported-by-name [shop/stores.py::Cloud, shop/stores.py::Disk]
  `));

test("what stands under TYPE_CHECKING binds nothing and calls nothing", () =>
  check(`
    #- compat.py
    from typing import TYPE_CHECKING as CHECKING
    class Real:
        def go(self): ...
    class Dummy:
        def go(self): ...
    if not CHECKING:
        Alias = Dummy
    else:
        Alias = Real
    #- main.py
    import typing
    from compat import Alias
    def work(): ...
    if typing.TYPE_CHECKING:
        work = print
        work()
        def stub(): work()
    elif work():  # resolved: work
        work()  # resolved: work
    if False: work()
    if typing.TYPE_CHECKING or input(): work()  # resolved: work
    Alias()  # resolved: compat.py::Dummy()
    stub()  # unknown: untraced-value
    def use(given: Alias): given.go()  # inferred: compat.py::Real.go
  `));
