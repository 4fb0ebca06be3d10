import { test } from "vitest";
import { check } from "./fixture.js";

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
