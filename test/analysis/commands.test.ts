import { test } from "vitest";
import { check } from "./fixture.js";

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
