import { test } from "vitest";
import { check } from "./fixture.js";

test("follows a re-export, but not a shadowing parameter or the project's own function", () =>
  check(`
    #- shop/db.py
    from sqlite3 import connect as dial

    def connect(path): ...

    #- shop/store.py
    from .db import connect, dial

    def load():
        return dial("shop.db")  # resource: connects to the database "shop.db"

    def probe(dial):
        connect("shop.db")
        return dial("shop.db")
  `));

test("an effect passes up through two thin wrappers, and no further", () =>
  check(`
    import os

    def swap(new, old):
        os.replace(new, old)  # persistence: moves a file to old

    def publish():
        swap("a", "b")  # persistence: moves a file to old (in swap)

    def finish():
        publish()  # persistence: moves a file to old (in swap)

    def main():
        finish()
  `));

test("an effect that the wrapper has only on a branch is said to be conditional", () =>
  check(`
    import os
    def finish(mode, path):
        if mode == "w":
            os.replace("draft", path)  # persistence: moves a file to path
    def read():
        finish("r", "a")  # persistence: moves a file to path (conditionally in finish)
  `));

test("an early return makes an effect conditional, and a call that runs nothing has none", () =>
  check(`
    import os
    def guarded(dry):
        if dry:
            return
        os.replace("a", "b")  # persistence: moves a file to "b"
    async def later():
        os.replace("a", "c")  # persistence: moves a file to "c"
    def deferred():
        return lambda: guarded(False)  # persistence: has a lambda that moves a file to "b" (conditionally in guarded)
    async def main():
        guarded(True)  # persistence: moves a file to "b" (conditionally in guarded)
        later()
        await later()  # persistence: moves a file to "c" (in later)
        deferred()
        return
        guarded(False)
  `));

test("code under TYPE_CHECKING has no effect", () =>
  check(`
    import os
    from typing import TYPE_CHECKING
    def main():
        if TYPE_CHECKING:
            os.replace("a", "b")
        else:
            os.replace("a", "c")  # persistence: moves a file to "c"
  `));
