import { expect, test } from "vitest";
import { check } from "./fixture.js";
import { rowsOf } from "./rows.js";

test("click commands are named through their groups, also when they are added from another module", () =>
  check(`
    #- shop/cli.py
    import click
    from .users import purge, users

    @click.group()  # entry: is the command cli
    @click.option("--debug")  # config: takes command-line options
    def cli(debug): ...

    @cli.command()  # entry: is the command sync-all
    def sync_all(): ...

    @cli.group("db")  # entry: is the command db
    def database(): ...

    @database.command  # entry: is the command db init
    def init(): ...

    cli.add_command(users)  # wiring: brings in users
    cli.add_command(purge, name="wipe")  # wiring: brings in purge

    def plain(): ...

    @plain.command()
    def near(): ...

    #- shop/users.py
    from click import command, group

    @group()  # entry: is the command users
    def users(): ...

    @users.command(name="ls")  # entry: is the command users ls
    def list_users(): ...

    @command()  # entry: is the command wipe
    def purge(): ...
  `));

test("typer applications nest", () =>
  check(`
    #- shop/cli.py
    import typer
    from . import users

    app = typer.Typer(name="shop")
    app.add_typer(users.app, name="users")  # wiring: brings in shop/users.py

    @app.callback()  # wiring: runs before each command
    def main(): ...

    @app.command()  # entry: is the command sync-all
    def sync_all():
        raise typer.Exit(code=1)  # failure: exits with 1

    def late():
        pass  # entry: is the command later

    app.command("later")(late)  # wiring: registers commands

    #- shop/users.py
    from typer import Typer, run

    app = Typer()

    @app.command("add")  # entry: is the command users add
    def add_user(): ...

    def alone():
        pass  # entry: is the command alone

    run(alone)  # wiring: registers commands
  `));

test("Celery tasks are defined, queued and chained", () =>
  check(`
    #- shop/worker.py
    from celery import Celery
    from celery.signals import worker_ready

    def make():
        app = Celery("shop")  # assembly: builds the Celery application
        return app

    app = make()
    app.config_from_object("shop.settings")  # config: configures Celery
    app.autodiscover_tasks()  # assembly: looks for task modules

    @worker_ready.connect  # wiring: runs on the signal worker_ready
    def ready(): ...

    #- shop/tasks.py
    from celery import shared_task
    from .worker import app

    @app.task(bind=True)  # entry: is the task charge
    def charge(self): ...

    @shared_task  # entry: is the task mail
    def mail(): ...

    def plain(): ...

    #- shop/views.py
    from . import tasks

    def buy():
        tasks.charge.delay()  # wiring: queues the task charge
        tasks.mail.s()  # wiring: prepares the task mail
        tasks.plain.delay()
  `));

test("click lists leaves and groups that run alone, under its own names", async () => {
  const { commands } = await rowsOf(`
    import click

    class Aliased(click.Group):
        def command(self, *args, **kwargs):
            return super().command(*args, **kwargs)

    cli = Aliased()

    def admin(name):
        return user_group.command(name, help="For staff, e.g. clerks. Take care.")

    @cli.command()
    def init_db_command():
        """Makes the
        tables. Run it once."""

    @cli.group(invoke_without_command=True)
    def user_group(): ...

    @admin("ban")
    def ban_user(): ...

    @click.command
    def start_cmd(): ...
    @click.command("halt")
    def stop(): ...
    @click.command()
    def command(): ...

    for each in (start_cmd, stop):
        user_group.add_command(each)
    cli.add_command(stop, "quit")
    cli.add_command(click.Group("more", commands=[command]))
  `);
  expect(commands).toEqual([
    "init-db -> init_db_command: Makes the tables.",
    "more command -> command",
    "quit -> stop",
    "user -> user_group",
    "user ban -> ban_user: For staff, e.g. clerks.",
    "user halt -> stop",
    "user start -> start_cmd",
  ]);
});

test("a command that is added to another package's group stands under that group", async () => {
  const { commands } = await rowsOf(`
    import click
    from celery.bin.celery import celery
    from flask_migrate.cli import db

    @click.command()
    def watch(): ...
    @click.command()
    def squash(): ...

    celery.add_command(watch)
    db.add_command(squash)
  `);
  expect(commands).toEqual(["watch -> watch", "… squash -> squash"]);
});

test("Flask's commands stand under their blueprint's group", async () => {
  const { commands } = await rowsOf(`
    from flask import Blueprint, Flask
    from flask.cli import AppGroup

    app = Flask(__name__)
    shop = Blueprint("shop", __name__)
    inner = Blueprint("inner", __name__)
    flat = Blueprint("flat", __name__, cli_group=None)
    moved = Blueprint("moved", __name__)
    users = AppGroup("users")

    @shop.cli.command()
    def fill(): ...
    @inner.cli.command()
    def deep(): ...
    @flat.cli.command()
    def top(): ...
    @moved.cli.command()
    def there(): ...
    @users.command("add")
    def add_user(): ...

    def register(application):
        @application.cli.command()
        def seed(): ...

    register(app)
    app.cli.add_command(users)
    shop.register_blueprint(inner)
    for each in (shop, flat):
        app.register_blueprint(each)
    app.register_blueprint(moved, cli_group="away")
  `);
  expect(commands).toEqual([
    "away there -> there",
    "seed -> register.seed",
    "shop fill -> fill",
    "shop.inner deep -> deep",
    "top -> top",
    "users add -> add_user",
  ]);
});

test("typer keeps suffixes, merges an application without a name, and makes a lone command the program", async () => {
  const { commands } = await rowsOf(`
    import typer

    app = typer.Typer(name="shop")
    users = typer.Typer(name="users")
    flat = typer.Typer()
    alone = typer.Typer()
    app.add_typer(users)
    app.add_typer(flat)

    @users.command(help="Adds one.")
    def add_command(): ...
    @flat.command("go")
    def start(): ...
    @alone.command()
    def only(): ...
  `);
  expect(commands).toEqual([" -> only", "go -> start", "users add-command -> add_command: Adds one."]);
});

test("argparse's subcommands, with a handler or without; a default that is only a value is none", async () => {
  const { commands } = await rowsOf(`
    import argparse

    def add_user(): ...
    def drop_user(): ...
    def plain(): ...

    def add(commands, name, handler):
        commands.add_parser(name, help=f"Will {name} one.").set_defaults(func=handler, style=plain)

    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers(dest="command")
    users = commands.add_parser("users").add_subparsers()
    add(users, "add", add_user)
    add(users, "drop", drop_user)
    for name in ("start", "stop"):
        commands.add_parser(name).set_defaults(style=plain)
  `);
  expect(commands).toEqual([
    "start -> -",
    "stop -> -",
    "users add -> add_user: Will add one.",
    "users drop -> drop_user: Will drop one.",
  ]);
});
