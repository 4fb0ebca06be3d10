import { test } from "vitest";
import { check } from "./fixture.js";

test("a wrapping decorator runs before the function, which stays the target", () =>
  check(`
    import functools
    def logged(f):
        @functools.wraps(f)
        def wrapper(*args): return f(*args)  # unknown: several-targets [a, b]
        return wrapper
    @logged  # resolved: logged
    def a(): ...
    def b(): ...
    @functools.lru_cache()
    def c(): ...
    by_hand = logged(b)  # resolved: logged; callback: b
    a()  # resolved: a; inferred: logged.wrapper
    by_hand()  # inferred: b
    c()  # resolved: c
  `));

test("a decorator that drops the function puts its own code in its place", () =>
  check(`
    def other(): ...
    def swap(f): return other
    def mute(f):
        def nothing(): ...
        return nothing
    def keep(f): return f
    @swap  # resolved: swap
    def a(): ...
    @keep  # resolved: keep
    def b(): ...
    class C:
        @mute  # resolved: mute
        def m(self): self.m()  # inferred: mute.nothing
    a()  # inferred: other
    b()  # resolved: b
  `));

test("a decorator that adds an argument shifts no other into its place", () =>
  check(`
    import click
    class Item:
        def close(self): ...
    @click.pass_context
    def shifted(context, item): context.close()  # unknown: untyped-receiver [Item.close?]
    @click.command()
    def straight(item): item.close()  # inferred: Item.close
    item = Item()  # resolved: Item()
    shifted(item)  # resolved: shifted
    straight(item)  # resolved: straight
  `));

test("the object that a decorator makes has its own methods", () =>
  check(`
    class Task:
        def __init__(self, f): self.f = f
        def delay(self): self.f()  # inferred: send
    def task(f): return Task(f)  # resolved: Task(); resolved: Task.__init__
    @task  # resolved: task
    def send(): ...
    def plain(): ...
    send.delay()  # inferred: Task.delay
    plain.delay()  # unknown: untyped-receiver [Task.delay?]
  `));

test("singledispatch may run any function that was registered", () =>
  check(`
    from functools import singledispatch
    @singledispatch
    def show(x): ...
    @show.register(int)
    def show_int(x): ...
    show(1)  # unknown: several-targets [show, show_int]
    show_int(1)  # resolved: show_int
  `));

test("a wrapper round a method has that method's receiver", () =>
  check(`
    from functools import update_wrapper
    def checked(f):
        def wrapper(self):
            self.check()  # inferred: App.check
            return f(self)  # inferred: App.run
        return update_wrapper(wrapper, f)
    def unused(f):
        def wrapper(self): f(self.check())  # unknown: parameter; unknown: untyped-receiver [App.check?]
        return wrapper
    class App:
        def check(self): ...
        @checked  # resolved: checked
        def run(self): ...
  `));

test("what a dependency's decorator makes keeps that dependency's name", () =>
  check(`
    import click
    @click.group()
    def cli(): ...
    cli.add_command(None)  # foreign: click.group()().add_command
    cli()  # resolved: cli
  `));

test("a decorator is a property by what it returns, not by its name alone", () =>
  check(`
    def checks_property(f):
        def wrapper(self): return f(self)  # inferred: A.method
        return wrapper
    def lazy_property(f): return property(f)
    class A:
        @checks_property  # resolved: checks_property
        def method(self): self.method
        @lazy_property  # resolved: lazy_property
        def value(self): self.value  # inferred: A.value
  `));

test("a call runs each wrapper, as far as the first that drops the function", () =>
  check(`
    import functools
    def retry(times):
        def decorate(f):
            def again(): return f()  # unknown: several-targets [a, b, mute.nothing]
            return functools.update_wrapper(again, f)
        return decorate
    def mute(f):
        @functools.wraps(f)
        def nothing(): print(f.__name__)
        return nothing
    @retry(3)  # resolved: retry; inferred: retry.decorate
    def a(): ...
    @retry(3)  # resolved: retry; inferred: retry.decorate
    @mute  # resolved: mute
    def b(): ...
    a()  # resolved: a; inferred: retry.decorate.again
    b()  # inferred: mute.nothing; inferred: retry.decorate.again
  `));

test("a wrapper that is only sometimes returned is a candidate", () =>
  check(`
    import os
    def traced(f):
        def wrapper(): return f()  # inferred: a
        return wrapper if os.getenv("TRACE") else f
    @traced  # resolved: traced
    def a(): ...
    a()  # resolved: a; unknown: several-targets [a, traced.wrapper]
  `));

test("a decorator that is a class runs its __call__, and a registry holds the function bare", () =>
  check(`
    class Counted:
        def __init__(self, f): self.f = f
        def __call__(self): return self.f()  # inferred: a
    @Counted  # resolved: Counted(); resolved: Counted.__init__
    def a(): ...
    HOOKS = []
    def hook(f):
        HOOKS.append(f)
        def wrapper(): return f()  # inferred: b
        return wrapper
    @hook  # resolved: hook
    def b(): ...
    a()  # resolved: a; inferred: Counted.__call__
    for each in HOOKS: each()  # inferred: b
  `));
