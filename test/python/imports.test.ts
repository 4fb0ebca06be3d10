import { test } from "vitest";
import { check } from "./fixture.js";

test("follows a re-export, but not a shadowing parameter", () =>
  check(`
    #- shop/__init__.py
    from .db import dial, load
    #- shop/db.py
    from sqlite3 import connect as dial
    def load(): ...
    #- main.py
    from shop import dial, load as fetch
    fetch()  # resolved: shop/db.py::load
    dial("a").execute("b")  # foreign: sqlite3.connect; foreign: sqlite3.connect().execute
    def probe(dial): dial()  # unknown: parameter
  `));

test("a dotted import binds its first name only", () =>
  check(`
    #- farm/__init__.py
    #- farm/barn.py
    def sweep(): ...
    #- day.py
    import farm.barn
    def go():
        farm.barn.sweep()  # resolved: farm/barn.py::sweep
        barn.sweep()  # unknown: unresolved-name
  `));

test("a src layout has no src prefix", () =>
  check(`
    #- src/tide/__init__.py
    #- src/tide/moon.py
    def phase(): ...
    #- src/tide/chart.py
    from tide.moon import phase as p
    from moon import phase
    def draw():
        p()  # resolved: src/tide/moon.py::phase
        phase()  # foreign: moon.phase
  `));

test("a namespace package spans folders and dependencies", () =>
  check(
    `
    #- one/acme/left.py
    def f(): ...
    #- two/acme/right.py
    from acme.left import f
    from acme.elsewhere import g
    f()  # resolved: one/acme/left.py::f
    g()  # foreign: acme.elsewhere.g
  `,
    { roots: ["one", "two"] },
  ));

test("relative imports count their dots", () =>
  check(`
    #- p/__init__.py
    #- p/util.py
    def f(): ...
    #- p/q/__init__.py
    from . import util
    util.f()  # resolved: p/q/util.py::f
    #- p/q/util.py
    def f(): ...
    #- p/q/use.py
    from ..util import f
    from .util import f as near
    from .gone import g
    from .....util import f as far
    f()  # resolved: p/util.py::f
    near()  # resolved: p/q/util.py::f
    g()  # unknown: unresolved-name
    far()  # unknown: unresolved-name
  `));

test("a module in a package does not hide the standard library", () =>
  check(`
    #- p/__init__.py
    #- p/json.py
    def loads(): ...
    #- p/use.py
    import json
    from . import json as own
    json.loads()  # foreign: json.loads
    own.loads()  # resolved: p/json.py::loads
  `));

test("a star import respects __all__ and underscores", () =>
  check(`
    #- listed.py
    __all__ = ["shown"] + ["_also"]
    def shown(): ...
    def _also(): ...
    def hidden(): ...
    #- plain.py
    from listed import *
    def public(): ...
    def _private(): ...
    #- main.py
    from plain import *
    shown()  # resolved: listed.py::shown
    public()  # resolved: plain.py::public
    hidden()  # unknown: unresolved-name
    _private()  # unknown: unresolved-name
  `));

test("a star import can replace an earlier name, but not a later one", () =>
  check(`
    #- other.py
    def early(): ...
    def late(): ...
    #- main.py
    def early(): ...
    from other import *
    def late(): ...
    early()  # unknown: several-targets [early, other.py::early]
    late()  # resolved: late
  `));

test("conditional imports are all candidates", () =>
  check(`
    #- fast.py
    def f(): ...
    def g(): ...
    #- slow.py
    def f(): ...
    def g(): ...
    #- named.py
    try: from fast import f
    except ImportError: from slow import f
    f()  # unknown: several-targets [fast.py::f, slow.py::f]
    #- starred.py
    import os
    if os.name == "nt": from fast import *
    else: from slow import *
    g()  # unknown: several-targets [fast.py::g, slow.py::g]
  `));

test("a rebound import is no longer the import", () =>
  check(`
    #- lib.py
    def f(): ...
    #- main.py
    import json
    from lib import f
    f()  # resolved: lib.py::f
    f = json.loads
    f()  # foreign: json.loads
  `));

test("import cycles end", () =>
  check(`
    #- a.py
    from b import *
    from b import ghost
    def f(): g()  # resolved: b.py::g
    ghost()  # unknown: unresolved-name
    #- b.py
    from a import *
    from a import ghost
    def g(): f()  # resolved: a.py::f
  `));

test("a name from a skipped file says so", () =>
  check(
    `
    from broken import f
    from absent import g
    f()  # unknown: skipped-file
    g()  # foreign: absent.g
  `,
    { skipped: ["broken.py"] },
  ));

test("a monkeypatch unsettles every way to reach the name, and no other name", () =>
  check(`
    #- lib.py
    def send(): ...
    def keep(): ...
    def inside():
        send()  # unknown: several-targets [send, patch.py::fake]
        keep()  # resolved: keep
    #- patch.py
    import lib
    def fake(): ...
    lib.send = fake
    #- main.py
    import lib
    from lib import send as post
    lib.send()  # unknown: several-targets [lib.py::send, patch.py::fake]
    post()  # unknown: several-targets [lib.py::send, patch.py::fake]
  `));

test("a monkeypatch is seen through an alias and a star import", () =>
  check(`
    #- lib.py
    def send(): ...
    #- main.py
    import lib
    from lib import *
    def fake(): ...
    lib.send = fake
    alias = lib.send
    alias()  # unknown: several-targets [lib.py::send, fake]
    send()  # unknown: several-targets [lib.py::send, fake]
  `));

test("a star import whose names are not known may replace what came before", () => {
  check(`
    from a import *
    from b import *
    def sqrt(x): ...
    try:
        from math import *
    except ImportError:
        pass
    def floor(x): ...
    sqrt(1)  # unknown: unresolved-name [sqrt]
    floor(1)  # resolved: floor
    g()  # unknown: several-targets [a.py::g, b.py::g]
    #- a.py
    def g(): ...
    #- b.py
    __all__ = ["g"]
    __all__.remove("g")
    def g(): ...
  `);
});
