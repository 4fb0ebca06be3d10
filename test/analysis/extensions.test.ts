import { expect, test } from "vitest";
import { rowsOf } from "./rows.js";

test("a base class has several implementers; errors, data and a lone override make none", async () => {
  const { extensions } = await rowsOf(`
    from abc import ABC, abstractmethod
    from pydantic import BaseModel

    class Gateway(ABC):
        @abstractmethod
        def charge(self): ...
    class Remote(Gateway):
        @abstractmethod
        def charge(self): ...
    class Card(Remote):
        def charge(self): ...
    class Debit(Card): ...
    class Voucher(Gateway):
        def charge(self): ...

    class Failure(Exception):
        def text(self): ...
    class Late(Failure):
        def text(self): ...
    class Lost(Failure):
        def text(self): ...

    class Reply(BaseModel):
        def check(self): ...
    class Yes(Reply):
        def check(self): ...
    class No(Reply):
        def check(self): ...

    class Shape:
        def __init__(self): ...
        def area(self): ...
    class Dot(Shape):
        def __init__(self): ...
    class Square(Shape):
        def area(self): ...
  `);
  expect(extensions).toEqual(["Gateway: Card Debit Voucher"]);
});

test("a registry is written out, or filled by a decorator", async () => {
  const { extensions } = await rowsOf(`
    class Registry:
        def __init__(self):
            self.items = []
        def add(self, item):
            self.items.append(item)
            return item

    filters, unused = Registry(), Registry()
    checks = Registry()
    WRITERS = {}

    def writer(name):
        def register(function):
            WRITERS[name] = function
            return function
        return register

    @writer("csv")
    @checks.add
    def to_csv(): ...
    @writer("xml")
    def to_xml(): ...
    @checks.add
    def is_whole(): ...
    class Late(Exception): ...
    class Lost(Exception): ...

    STEPS = [("first", to_csv), ("then", is_whole)]
    OPTIONS = {"dump": to_csv, "test": is_whole, "size": 1, "name": "x"}
    RETRIED = (Late, Lost)
  `);
  expect(extensions).toEqual(["STEPS: is_whole to_csv", "WRITERS: to_csv to_xml", "checks: is_whole to_csv"]);
});

test("a hook's implementations are marked for its project, and are given its arguments", async () => {
  const { extensions, commands } = await rowsOf(`
    import click
    import pluggy

    spec = pluggy.HookspecMarker("shop")
    impl = pluggy.HookimplMarker("shop")
    other = pluggy.HookimplMarker("pytest")

    @spec(firstresult=True)
    def add_commands(group): ...

    class Stock:
        @impl
        def add_commands(self, group):
            @group.command()
            def count(): ...
        @impl(specname="add_commands")
        def more(self): ...

    class Tests:
        @other
        def add_commands(self): ...

    @click.group()
    def cli(): ...

    pluggy.PluginManager("shop").hook.add_commands(group=cli)
  `);
  expect(extensions).toEqual(["add_commands: Stock.add_commands Stock.more"]);
  expect(commands).toEqual(["count -> Stock.add_commands.count"]);
});
