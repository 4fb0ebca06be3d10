import { test } from "vitest";
import { check } from "./fixture.js";

test("a matching name is never proof", () =>
  check(`
    #- shelf.py
    class Shelf:
        def pop(self): ...
    #- jobs.py
    TODO = [1]
    def take(): return TODO.pop()  # foreign: builtins.list().pop
    def guess(x): return x.pop()  # unknown: untyped-receiver [shelf.py::Shelf.pop?]
  `));

test("a constructor's argument reaches self.x, from any method", () =>
  check(`
    class Options:
        def daemonize(self): ...
    class Server:
        def __init__(self, options): self.options = options
        def prepare(self): self.spare = self.options
        def run(self):
            self.options.daemonize()  # inferred: Options.daemonize
            self.spare.daemonize()  # inferred: Options.daemonize
    class Unrelated:
        def run(self): self.options.daemonize()  # unknown: untyped-receiver [Options.daemonize?]
    Server(Options())  # resolved: Server(); resolved: Server.__init__; resolved: Options()
  `));

test("arguments go by position and keyword, through *args and **kwargs", () =>
  check(`
    def a(): ...
    def b(): ...
    def target(first, second, *, third):
        first()  # inferred: a
        second()  # inferred: b
        third()  # inferred: a
    def middle(*args, **kwargs): target(*args, **kwargs)  # resolved: target
    def outer(skipped, *args, **kwargs): middle(*args, **kwargs)  # resolved: middle
    outer(None, a, b, third=a)  # resolved: outer; callback: a; callback: b; callback: a
  `));

test("each caller gets its own argument back", () =>
  check(`
    class A:
        def m(self): ...
    class B:
        def m(self): ...
    def same(x): return x
    def either(c): return A() if c else B()  # resolved: A(); resolved: B()
    async def make(): return A()  # resolved: A()
    async def use():
        same(A()).m()  # resolved: same; resolved: A(); inferred: A.m
        same(B()).m()  # resolved: same; resolved: B(); inferred: B.m
        either(1).m()  # resolved: either; unknown: several-targets [A.m, B.m]
        (await make()).m()  # resolved: make; inferred: A.m
  `));

test("a value that is only partly seen proves nothing", () =>
  check(`
    import json
    class A:
        def m(self): ...
    def default(): ...
    def never_called(hook=default): hook()  # unknown: parameter [default]
    def called(hook=default): hook()  # inferred: default
    def spread(hook=default): hook()  # unknown: parameter [default]
    def shared(x): x.m()  # unknown: untyped-receiver [A.m]
    def mixed(x): x.m()  # unknown: untyped-receiver [A.m]
    def api(given): shared(given)  # resolved: shared
    def generator():
        x = A()  # resolved: A()
        while True:
            x.m()  # unknown: untyped-receiver [A.m]
            x = yield
    a = A()  # resolved: A()
    called()  # resolved: called
    spread(**json.loads("{}"))  # resolved: spread
    shared(a)  # resolved: shared
    mixed(a)  # resolved: mixed
    mixed(json.loads("1"))  # resolved: mixed
  `));

test("a fallback is proof only when the other side was seen", () =>
  check(`
    class A:
        def m(self): ...
    class Open:
        def __init__(self, given=None): self.x = given or A()  # resolved: A()
        def run(self): self.x.m()  # unknown: untyped-receiver [A.m]
    class Closed:
        def __init__(self, given=None): self.x = given or A()  # resolved: A()
        def run(self):
            self.x.m()  # inferred: A.m
            (self.never_set or self.x).m()  # unknown: untyped-receiver [A.m]
    Closed()  # resolved: Closed(); resolved: Closed.__init__
  `));

test("loops see what containers and generators were given", () =>
  check(`
    class A:
        def m(self): ...
    class B:
        def m(self): ...
    class Bag:
        def __iter__(self): yield from items
        def __getitem__(self, key): return self.last
        def __setitem__(self, key, value): self.last = value
        def __add__(self, other): return self
    a, b, bag = A(), B(), Bag()  # resolved: A(); resolved: B(); resolved: Bag()
    items, table, both = [], {}, [a]
    items.append(a)
    table[a] = bag[0] = b  # inferred: Bag.__setitem__
    both += [b]
    for index, each in enumerate(sorted(items)): each.m()  # inferred: A.m
    for key, value in table.items():
        key.m()  # inferred: A.m
        value.m()  # inferred: B.m
    for left, right in zip(bag, table.values()): left.m(), right.m()  # inferred: Bag.__iter__; inferred: A.m; inferred: B.m
    max(items).m()  # inferred: A.m
    (bag + 1)[0].m()  # inferred: Bag.__getitem__; inferred: B.m
    for mixed in both: mixed.m()  # unknown: several-targets [A.m, B.m]
  `));

test("with gives what __enter__ or the generator gives", () =>
  check(`
    from contextlib import ExitStack, contextmanager
    class Cursor:
        def run(self): ...
    class Db:
        def __enter__(self): return Cursor()  # resolved: Cursor()
        def __exit__(self, *error): ...
        def run(self): ...
    @contextmanager
    def session(): yield db
    db = Db()  # resolved: Db()
    with db as cursor:  # inferred: Db.__enter__; release: Db.__exit__
        cursor.run()  # inferred: Cursor.run
    with session() as held, ExitStack() as stack:  # resolved: session
        held.run()  # inferred: Db.run
        stack.enter_context(db).run()  # inferred: Cursor.run
    session().run()  # resolved: session; unknown: untyped-receiver [Cursor.run?, Db.run?]
  `));

test("partial fills parameters from the left", () =>
  check(`
    from functools import partial
    def a(): ...
    def b(): ...
    def target(first, second):
        first()  # inferred: a
        second()  # inferred: b
    bound = partial(target, a)  # callback: target; callback: a
    bound(b)  # inferred: target; callback: b
  `));

test("a function handed over is a callback, and gets the arguments sent with it", () =>
  check(`
    import atexit, threading
    class Job:
        def run(self): ...
    def work(job): job.run()  # inferred: Job.run
    def finish(job): job.run()  # inferred: Job.run
    def idle(job): job.run()  # unknown: untyped-receiver [Job.run?]
    job = Job()  # resolved: Job()
    threading.Thread(target=work, args=(job,))  # callback: work
    atexit.register(finish, job)  # callback: finish
    threading.Timer(1, job.run)  # callback: Job.run
    callable(idle)
  `));

test("lambdas, sort keys and map get their arguments", () =>
  check(`
    class Job:
        def cost(self): ...
    class Report:
        def __init__(self, job): job.cost()  # inferred: Job.cost
        def show(self): ...
    jobs = [Job()]  # resolved: Job()
    sorted(jobs, key=lambda job: job.cost())  # inferred: Job.cost
    jobs.sort(key=lambda job: job.cost())  # inferred: Job.cost
    for report in map(Report, jobs): report.show()  # inferred: Report.show
    called = lambda job: job.cost()  # inferred: Job.cost
    never = lambda job: (job or jobs[0]).cost()  # unknown: untyped-receiver [Job.cost]
    called(job=jobs[0])  # unknown: untraced-value
  `));

test("slicing or joining a tuple forgets its positions", () =>
  check(`
    def a(): ...
    def b(): ...
    pair = (a, b)
    pair[1]()  # inferred: b
    pair[1:][0]()  # unknown: several-targets [a, b]
    ((b,) + pair)[1]()  # unknown: several-targets [a, b]
  `));

test("a function that a dependency may call has arguments that are not seen", () =>
  check(`
    import inspect, signal
    class Job:
        def stop(self): ...
    def handed(job): job.stop()  # unknown: untyped-receiver [Job.stop]
    def kept(job): job.stop()  # inferred: Job.stop
    job = Job()  # resolved: Job()
    handed(job), kept(job)  # resolved: handed; resolved: kept
    signal.signal(1, handed)  # callback: handed
    inspect.signature(kept)
  `));

test("a list or record that is changed without an assignment holds the new value too", () =>
  check(`
    import dataclasses, heapq
    class A:
        def m(self): ...
    class B:
        def m(self): ...
    a, b = A(), B()  # resolved: A(); resolved: B()
    heap, grown, kept = [a], [a], (a,)
    heapq.heappush(heap, b)
    alias, copy = grown, kept
    alias += [b]
    copy += (b,)
    heap[0].m()  # unknown: several-targets [A.m, B.m]
    grown[0].m()  # unknown: several-targets [A.m, B.m]
    kept[0].m()  # inferred: A.m
    @dataclasses.dataclass(frozen=True)
    class Box:
        item: object
        def __post_init__(self): object.__setattr__(self, "spare", a)
    box = dataclasses.replace(Box(a), item=b)  # resolved: Box()
    box.item.m()  # unknown: several-targets [A.m, B.m]
    box.spare.m()  # inferred: A.m
  `));

test("every operator can give an object", () =>
  check(`
    class A:
        def m(self): ...
        def __lshift__(self, other): return self
    def f(a: A, x):
        (a << x).m()  # inferred: A.m
        (a if x else x // 2).m()  # unknown: untyped-receiver [A.m]
  `));

test("groups and keys keep their items, and zipped rows lose their positions", () =>
  check(`
    from itertools import groupby
    class A:
        def m(self): ...
    class B:
        def m(self): ...
    a, b = A(), B()  # resolved: A(); resolved: B()
    for key, group in groupby([a], lambda item: b):
        key.m()  # inferred: B.m
        next(group).m()  # inferred: A.m
    for key in dict.fromkeys([a], b): key.m()  # inferred: A.m
    firsts, seconds = zip(*[(a, b)])
    seconds[0].m()  # unknown: several-targets [A.m, B.m]
  `));

test("a container is filled by every argument, and through its class", () =>
  check(`
    from collections import defaultdict
    class A:
        def m(self): ...
    class B:
        def m(self): ...
    a, b = A(), B()  # resolved: A(); resolved: B()
    both, late, kept = {a}, [a], [a]
    both.update([a], [b])
    both.pop().m()  # unknown: several-targets [A.m, B.m]
    list.append(late, b)
    late[0].m()  # unknown: several-targets [A.m, B.m]
    list.pop(kept).m()  # inferred: A.m
    defaultdict(lambda: a, {"key": b})["key"].m()  # unknown: several-targets [A.m, B.m]
  `));

test("partialmethod fills the parameters after self", () =>
  check(`
    from functools import partialmethod
    class A:
        def m(self): ...
    class B:
        def m(self): ...
    class C:
        def both(self, first, second):
            first.m()  # inferred: A.m
            second.m()  # inferred: B.m
        short = partialmethod(both, A())  # resolved: A(); callback: C.both
        def run(self): self.short(B())  # resolved: B(); inferred: C.both
  `));

test("a default proves nothing where unseen callers can pass *args or **kwargs", () =>
  check(`
    class A:
        def m(self): ...
    a = A()  # resolved: A()
    def unseen(**options): options.get("item", a).m()  # unknown: untyped-receiver [A.m]
    def seen(**options): options.get("item", a).m()  # inferred: A.m
    seen()  # resolved: seen
  `));
