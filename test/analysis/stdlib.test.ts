import { describe, test } from "vitest";
import { check } from "./fixture.js";

describe("the command line and settings", () => {
  test("argparse subcommands are named by their parsers, nested or chained", () =>
    check(`
      import argparse

      def sync(args):
          pass  # entry: is the command sync
      def migrate(args):
          pass  # entry: is the command db migrate
      def status(args):
          pass  # entry: is the command st

      def main(other):
          parser = argparse.ArgumentParser()
          commands = parser.add_subparsers()
          sub = commands.add_parser("sync")
          sub.set_defaults(run=sync, verbose=False)  # wiring: registers commands
          sub = commands.add_parser("db").add_subparsers().add_parser("migrate")
          sub.set_defaults(run=migrate)  # wiring: registers commands
          commands.add_parser("st").set_defaults(run=status)  # wiring: registers commands
          other.set_defaults(run=main)
          other.parse_args()
          args = parser.parse_args()  # config: parses the command line
    `));

  test("a subclass of the parser, and a parser that is passed in", () =>
    check(`
      from argparse import ArgumentParser

      class Parser(ArgumentParser): ...

      def fetch(args):
          pass  # entry: is the command fetch

      def register(commands):
          commands.add_parser("fetch").set_defaults(run=fetch)

      parser = Parser()
      register(parser.add_subparsers())  # wiring: registers commands
      parser.parse_known_args()  # config: parses the command line
    `));

  test("the environment is read by call or by key; a request's environ is not it", () =>
    check(`
      import os
      from os import environ

      def load():
          os.getenv("HOME")  # config: reads "HOME" from the environment
          pair = environ["A"], os.environ["B"]  # config: reads "A" from the environment; config: reads "B" from the environment
          os.environ.setdefault("TZ", "UTC")  # config: gives "TZ" a default in the environment
          os.environ["A"] = "1"
          del os.environ["A"]

      def handle(environ):
          return environ["PATH_INFO"], environ.get("QUERY_STRING")
    `));

  test("settings files", () =>
    check(`
      import configparser, json, logging, tomllib, yaml

      class Settings:
          def __init__(self, path, stream):
              self.parser = configparser.ConfigParser()
              self.parser.read(path)  # config: reads settings from path
              tomllib.load(stream)  # config: reads TOML settings
              yaml.safe_load(stream)  # config: reads YAML
              json.load(stream)
              stream.read(path)
              logging.basicConfig()  # config: sets up logging

          def port(self):
              return self.parser.getint("net", "port")  # config: looks up settings
    `));
});

describe("files", () => {
  test("only a mode that is known to write is a write", () =>
    check(`
      import os, tarfile

      def save(path, mode, again):
          with open(path, "w") as out:  # persistence: writes path; resource: opens path
              pass
          with open(file=path, mode="a" if again else "w"):  # persistence: writes path; resource: opens path
              pass
          with open(path), open(path, mode):  # resource: opens path
              pass
          with tarfile.open(path, "r:xz"):  # resource: opens path
              pass
          open(os.devnull, "w")  # resource: opens os.devnull

      def shadowed(open):
          open("a", "w")
    `));

  test("pathlib, through operators, attributes and annotations", () =>
    check(`
      from pathlib import Path

      class Store:
          def __init__(self, root: Path):
              self.root = root
              self.index = Path.home() / ".shop" / "index"

          def save(self, text, draft: Path | None):
              self.root.mkdir(parents=True)  # persistence: creates the folder self.root
              (self.root / "a").write_text(text)  # persistence: writes (self.root / "a")
              with self.index.open("wb") as out:  # persistence: writes self.index; resource: opens self.index
                  pass
              draft.replace(self.index)  # persistence: moves a file to self.index
              self.index.with_suffix(".old").unlink()  # persistence: removes self.index.with_suffix(".old")
              self.index.name.replace("a", "b")
              text.write_text("")
    `));

  test("a dump names its file, and a dump to a stream is no write", () =>
    check(`
      import csv, io, json, pickle, sys

      def export(rows, path):
          with open(path, "w") as out:  # persistence: writes path; resource: opens path
              json.dump(rows, out)  # persistence: writes JSON to path
              csv.DictWriter(out, ["id"])  # persistence: writes CSV to path
          json.dump(rows, sys.stdout)
          pickle.dump(rows, io.BytesIO())
    `));

  test("other changes on disk", () =>
    check(`
      import os, shelve, shutil, tempfile

      def tidy(a, b):
          os.makedirs(a)  # persistence: creates the folder a
          shutil.copy2(a, dst=b)  # persistence: copies to b
          shutil.rmtree(a)  # persistence: removes a
          shelve.open(a)  # persistence: keeps state in a; resource: opens a
          shelve.open(a, flag="r")  # resource: opens a
          with tempfile.TemporaryDirectory():  # resource: makes a temporary folder
              pass
    `));
});

test("SQL is a write by its verb, and names its table", () =>
  check(`
    import sqlite3

    SCHEMA = """
        -- one row for each order
        CREATE TABLE IF NOT EXISTS orders (id)
    """

    class Store:
        def __init__(self, path):
            self.db = sqlite3.connect(path)  # resource: connects to the database path, released in Store.close
            self.db.executescript(SCHEMA)  # persistence: creates the table orders

        def change(self, name, other):
            cursor = self.db.cursor()
            cursor.execute("insert or replace into orders values (?)")  # persistence: writes the table orders
            cursor.execute(f"DELETE FROM old_{name}")  # persistence: deletes from a table
            cursor.execute("DROP TABLE drafts")  # persistence: drops the table drafts
            cursor.execute("SELECT * FROM orders FOR UPDATE NOWAIT")
            cursor.execute("SELECT 1 FROM log WHERE text = 'delete from x'")
            other.execute("DELETE FROM orders")
            self.db.commit()  # persistence: commits to the database

        def close(self):
            self.db.close()

    async def touch(path):
        import aiosqlite
        async with aiosqlite.connect(path) as db:  # resource: connects to the database path
            await db.execute("UPDATE orders SET seen = 1")  # persistence: writes the table orders
  `));

describe("processes, threads and sockets", () => {
  test("child processes", () =>
    check(`
      import asyncio, os, subprocess as sp

      def run(argv): ...

      async def work(argv, pid):
          child = sp.Popen(argv)  # resource: starts the process argv, released here
          child.wait()
          other = await asyncio.create_subprocess_exec("git")  # resource: starts the process "git", released here
          await other.communicate()
          sp.run(args=argv)  # resource: runs argv
          run(argv)
          os.fork()  # resource: forks
          os.kill(pid, 15)  # resource: signals a process
          os.kill(pid, 0)  # resource: checks that a process lives
          os.waitpid(pid, 0)  # resource: reaps a child process
    `));

  test("threads, pools, tasks and locks", () =>
    check(`
      import asyncio, fcntl, threading
      from concurrent.futures import ThreadPoolExecutor

      def work(job, file):
          threading.Thread(target=job, daemon=True).start()  # resource: makes a daemon thread
          late = threading.Thread(target=job)  # resource: makes a daemon thread
          late.daemon = True
          with ThreadPoolExecutor() as pool:  # resource: starts a pool of workers
              pool.submit(job)  # dispatch: hands work to a pool
          fcntl.flock(file, fcntl.LOCK_EX)  # resource: locks a file
          fcntl.flock(file, fcntl.LOCK_UN)
          asyncio.run(job())  # dispatch: runs the event loop

      async def serve(job):
          async with asyncio.TaskGroup() as group:
              group.create_task(job())  # resource: starts a task
          server = await asyncio.start_server(job)  # resource: opens a server
          async with server:
              await server.serve_forever()  # dispatch: serves until it is stopped
          job.serve_forever()
    `));

  test("sockets and select", () =>
    check(`
      import select, selectors, socket

      def serve(address, query):
          with socket.socket() as listener:  # resource: opens a socket
              listener.bind(address)  # resource: binds a socket to address
              listener.listen()  # resource: listens on a socket
              select.select([listener], [], [])  # dispatch: waits for I/O
              selectors.DefaultSelector().select()  # dispatch: waits for I/O
              listener.accept()  # dispatch: accepts connections
          query.select()
    `));

  test("signals, exit hooks and exit codes", () =>
    check(`
      import asyncio, atexit, signal, sys

      @atexit.register  # wiring: runs flush at exit
      def flush(): ...

      def main(stop):
          signal.signal(signal.SIGHUP, stop)  # wiring: handles signal.SIGHUP with stop
          signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # wiring: ignores signal.SIGPIPE
          asyncio.get_running_loop().add_signal_handler(2, stop)  # wiring: handles 2 with stop
          atexit.register(stop)  # wiring: runs stop at exit
          sys.exit(0)
          sys.exit(2)  # failure: exits with 2
    `));
});

test("imports by a computed name, and the signatures of WSGI and ASGI", () =>
  check(`
    import importlib

    def load(name):
        importlib.import_module("json")
        return importlib.import_module(name)  # wiring: imports name by name

    def app(environ, start_response):  # dispatch: takes WSGI requests
        return []

    class Gateway:
        async def __call__(self, scope, receive, send):  # dispatch: takes ASGI requests
            pass

        def near(self, scope, send):
            pass
  `));
