import { expect, test } from "vitest";
import { check, packOf } from "./fixture.js";

test("a release is found in `finally`, and not on another object", () =>
  check(`
    import socket

    def ping(other):
        a = socket.socket()  # resource: opens a socket, released in finally
        b = socket.socket()  # resource: opens a socket
        try:
            b.send(b"")
        finally:
            a.close()
            other.close()
  `));

test("a resource is followed out of a factory, into a helper and into an object", () =>
  check(`
    import os, socket

    def dial():
        return socket.socket()  # resource: opens a socket, released in use

    def use():
        dial().close()  # resource: opens a socket (in dial)

    def hang_up(spare, link):
        link.close()

    class Line:
        def __init__(self, link):
            self.link = link

        def stop(self):
            self.link.close()

    def main(path):
        hang_up(None, socket.socket())  # resource: opens a socket, released in hang_up
        hang_up(socket.socket(), None)  # resource: opens a socket
        Line(link=socket.socket())  # resource: opens a socket, released in Line.stop
        fd = os.open(path, os.O_RDONLY)  # resource: opens path, released here
        os.close(fd)
  `));

test("threads that are kept in a list are joined by a loop over that list", () =>
  check(`
    from threading import Thread

    def work(jobs, others):
        made = [Thread(target=job) for job in jobs]  # resource: makes a thread, released here
        lost = [Thread(target=job) for job in jobs]  # resource: makes a thread
        for each in made:
            each.join()
        for other in others:
            other.join()

    class Crew:
        def __init__(self):
            self.threads = []

        def hire(self, job):
            self.threads.append(Thread(target=job))  # resource: makes a thread, released in Crew.stop

        def stop(self):
            for thread in self.threads:
                thread.join()
  `));

test("`with` does not close a SQLite connection, but a later call does", () =>
  check(`
    import sqlite3

    def save(path):
        with sqlite3.connect(path) as db:  # resource: connects to the database path, released here
            pass
        db.close()
  `));

test("a resource is followed through a private attribute, whose name Python mangles", () =>
  check(`
    import socket

    class Line:
        def __init__(self):
            self.__link = socket.socket()  # resource: opens a socket, released in Line.stop

        def stop(self):
            self.__link.close()
  `));

test("a release counts only if it can follow the acquisition", () =>
  check(`
    import socket

    class Line:
        def before(self):
            self.a.close()
            self.a = socket.socket()  # resource: opens a socket

        def other_branch(self, flag):
            if flag:
                self.b = socket.socket()  # resource: opens a socket
            else:
                self.b.close()

        def after_return(self, flag):
            if flag:
                self.c = socket.socket()  # resource: opens a socket
                return
            self.c.close()

        def replaced(self):
            self.d = socket.socket()  # resource: opens a socket
            self.d = socket.socket()  # resource: opens a socket, released here
            self.d.close()

        def next_round(self):
            while True:
                self.e.close()
                self.e = socket.socket()  # resource: opens a socket, released here

    def rebound():
        link = socket.socket()  # resource: opens a socket
        link = None
        link.close()
  `));

test("a release in a function or lambda that nothing uses is none", () =>
  check(`
    import atexit, socket

    def main():
        a = socket.socket()  # resource: opens a socket
        b = socket.socket()  # resource: opens a socket, released in main.used
        c = socket.socket()  # resource: opens a socket
        d = socket.socket()  # resource: opens a socket, released here
        def unused(): a.close()
        def used(): b.close()
        used()
        later = lambda: c.close()
        atexit.register(lambda: d.close())  # wiring: runs lambda: d.close() at exit
  `));

test("one release after a loop does not release what each round acquires", () =>
  check(`
    import socket

    def last_only(hosts):
        for host in hosts:
            link = socket.socket()  # resource: opens a socket
        link.close()

    def last_item(hosts):
        links = [socket.socket() for host in hosts]  # resource: opens a socket
        for link in links:
            pass
        link.close()

    def each(hosts):
        for host in hosts:
            link = socket.socket()  # resource: opens a socket, released here
            link.close()

    def first(hosts):
        for host in hosts:
            try:
                link = socket.socket()  # resource: opens a socket, released here
                break
            except OSError:
                pass
        link.close()

    def once(hosts):
        link = None
        for host in hosts:
            if link is None:
                link = socket.socket()  # resource: opens a socket, released here
        link.close()
  `));

test("a coroutine releases nothing unless it is awaited", () =>
  check(`
    import socket

    class Line:
        def __init__(self):
            self.link = socket.socket()  # resource: opens a socket, released in Line.close

        async def close(self):
            self.link.close()

    async def forgets():
        line = Line()  # resource: opens Line
        line.close()

    async def awaits():
        line = Line()  # resource: opens Line, released here
        await line.close()
  `));

test.each([
  ["line.open(); line.close()", "met"],
  ["line.close(); line.open()", "unknown"],
  ["line.open()", "unknown"],
])("after `%s`, a release in another method leaves ownership %s", async (body, state) => {
  const { pack } = await packOf(
    `
    import socket
    class Line:
        def open(self):
            self.close()
            self.link = socket.socket()
        def close(self):
            self.link.close()
    def main():
        line = Line()
        ${body}
    if __name__ == "__main__":
        main()
  `,
    { pins: [{ unit: "main.py::Line.open", role: null }] },
  );
  expect(pack.core.obligations.filter(({ kind }) => kind === "ownership").map((each) => each.state)).toEqual([state]);
});
