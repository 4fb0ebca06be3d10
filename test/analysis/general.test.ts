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
