import { test } from "vitest";
import { check as checkRules } from "./fixture.js";

const check = (fixture: string) => checkRules(fixture, { general: true });

test("a class with behaviour is a component; a record or an exception is not", () =>
  check(`
    class Engine:
        def start(self): ...
    class Point:
        def __init__(self): ...
    class Broken(Exception):
        def explain(self): ...
    def main():
        Engine()  # assembly: builds Engine
        Point()
        error = Broken()
        raise Broken()  # failure: raises Broken
    def other():
        raise ValueError()
  `));

test("picking a class assembles, and picking a function dispatches", () =>
  check(`
    class A: ...
    class B: ...
    def a(): ...
    def b(): ...
    CLASSES, FUNCTIONS = {"a": A, "b": B}, {"a": a, "b": b}
    def make(name):
        return CLASSES[name]()  # assembly: builds a class that is chosen at run time
    def run(name):
        FUNCTIONS[name]()  # dispatch: picks what to call at run time
        FUNCTIONS["a"]()
        getattr(name, name).strip()
  `));

test("a class that parses settings makes its builder configure", () =>
  check(`
    import argparse
    class Options:
        def __call__(self):
            return argparse.ArgumentParser().parse_args()  # config: parses the command line
    class Settings:
        def parse_args(self): ...
    def main():
        Options()  # assembly: builds Options; config: makes the settings reader Options
        Settings()  # assembly: builds Settings
  `));

test("three tests of one value are a dispatch, and two are not", () =>
  check(`
    def go(): ...
    def by_value(verb):
        if verb == "a":
            go()  # dispatch: branches on verb
        elif verb in ("b", "c"):
            go()
        elif verb == "d":
            go()
    def by_type(item):
        if isinstance(item, int):
            go()  # dispatch: branches on item
        elif isinstance(item, str):
            go()
        elif isinstance(item, list):
            go()
    def by_case(verb):
        match verb:
            case "a":
                go()  # dispatch: branches on verb
            case "b":
                go()
            case _:
                go()
    def unrelated(a, b):
        if a == 1:
            go()
        if a == 2:
            go()
        if b == 3:
            go()
  `));

test("a loop works when it calls the project or its own items", () =>
  check(`
    def step(): ...
    def forever():
        while True:
            step()  # dispatch: loops
    def patiently():
        while True:
            try:
                step()  # dispatch: tries until it succeeds
                break
            except OSError:
                continue  # failure: catches OSError
    def each(hooks):
        for hook in hooks:
            hook()  # dispatch: calls hook for each item
    def idle(names):
        for name in names:
            print(name.strip())
  `));

test("a handler says what it catches, and its routine is found when only handlers call it", () =>
  check(`
    import sys
    def work(): ...
    def roll_back():
        work()  # failure: runs when main catches an error
        work()
    def tidy():
        work()
        work()
    def main():
        tidy()
        tidy()
        try:
            work()
        except (OSError, KeyError):
            roll_back()  # failure: catches OSError, KeyError
            tidy()
        except:
            sys.exit(0)  # failure: catches everything and exits
  `));

test("clean-up is what finally does besides logging", () =>
  check(`
    import logging, socket
    def undo(): ...
    def careful():
        try:
            pass
        finally:
            undo()  # resource: cleans up in finally
    def chatty():
        try:
            pass
        finally:
            logging.info("done")
    def hang_up(peer: socket.socket, other):
        peer.close()  # resource: closes peer
        other.close()
  `));

test("code that is kept in a lasting table is registered; data is not", () =>
  check(`
    from typing import Callable
    TABLE = {}
    def register(name, handler: Callable):
        TABLE[name] = handler  # wiring: registers in TABLE
    def remember(name, count: int):
        TABLE[name] = count
    def local(handler: Callable):
        table = {}
        table["a"] = handler
    def key(item): ...
    def order(items):
        return sorted(items, key=key)  # wiring: hands over key
  `));

test("what a lambda does is not said of the function around it", () =>
  checkRules(`
    import os
    def later(path):
        undo = lambda: os.remove(path)  # persistence: has a lambda that removes path
        print(lambda: 1, os.remove(path))  # persistence: removes path
        both = lambda: (print(path), os.remove(path))  # persistence: has a lambda that removes path
        print("lambda x: " + str(os.remove(path)))  # persistence: removes path
  `));

test("a loop tries until it succeeds only if it has no other way out", () =>
  check(`
    def step(): ...
    def check_time(): raise TimeoutError
    def counted(left):
        while True:
            try:
                return step()  # dispatch: tries again after an error
            except OSError:
                if not left: raise  # failure: catches OSError
    def tested(left):
        while left:
            try:
                return step()  # dispatch: tries again after an error
            except OSError:
                left -= 1  # failure: catches OSError
    def ranged():
        for attempt in range(3):
            try:
                return step()  # dispatch: tries again after an error
            except OSError:
                pass  # failure: catches OSError
    def timed():
        while True:
            check_time()  # dispatch: tries again after an error
            try:
                return step()
            except OSError:
                pass  # failure: catches OSError
    def once():
        while True:
            try:
                return step()  # dispatch: has a loop that ends in its first round
            except OSError:
                return None  # failure: catches OSError
  `));

test("a call is made for each item only if no item can miss it", () =>
  check(`
    def step(): ...
    def some(items):
        for item in items:
            if item: step()  # dispatch: loops
    def skipping(items):
        for item in items:
            if item: continue
            step()  # dispatch: loops
    def stopping(items):
        for item in items:
            step()  # dispatch: loops
            if item: break
    def either_way(items):
        for item in items:
            if item: step()  # dispatch: calls step for each item
            else: step()
    def nested(rows):
        for items in rows:
            for item in items:
                step()  # dispatch: calls step for each item
    def first_only(items):
        for item in items:
            return step()  # dispatch: has a loop that ends in its first round
  `));

test("a handler exits only if every way through it does, and what it catches is quoted whole", () =>
  check(`
    import sys
    def main(strict, errors):
        try:
            pass
        except errors():
            if strict:
                sys.exit(0)  # failure: catches errors()
        except ():
            SystemExit(0)  # failure: catches ()
        except OSError:
            if strict:
                sys.exit(0)  # failure: catches OSError and exits
            else:
                sys.exit(0)
  `));

test("an exception is raised only if it is what the statement raises", () =>
  check(`
    class Broken(Exception): ...
    def bare(): raise Broken  # failure: raises Broken
    def traced(tb): raise Broken().with_traceback(tb)  # failure: raises Broken
    def wrapped(): raise ValueError(Broken())
    def cause(): raise ValueError() from Broken()
  `));

test("reading a clock cleans nothing up, logging hands nothing over, and a local table is no registry", () =>
  check(`
    import logging, socket, time
    TABLE = {}
    def step(): ...
    def timed(number):
        try:
            logging.info("%s", step)
            socket.close(number)  # resource: closes number
        finally:
            end = time.time()
    def add(handler):
        local = {"a": {}}
        local["a"]["b"] = handler
        last = TABLE["a"] = handler  # wiring: registers in TABLE
    add(lambda: 0)  # wiring: registers in TABLE (in add)
  `));
