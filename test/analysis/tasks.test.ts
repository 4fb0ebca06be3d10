import { expect, test } from "vitest";
import { check } from "./fixture.js";
import { rowsOf } from "./rows.js";

test("Celery's tasks go by their registered names, through the project's decorators", async () => {
  const { tasks, services } = await rowsOf(`
    from functools import partial, wraps
    from celery import Celery, Task, shared_task
    from celery.schedules import crontab

    app = Celery("shop", broker="amqp://shop:hunter2@mq//")
    slow = partial(app.task, name="slow")
    HOUR = 3

    def logged(name):
        def decorate(function):
            @app.task(name=f"shop.{name}")
            @wraps(function)
            def wrapper(): return function()
            return wrapper
        return decorate

    def retried(**options):
        return shared_task(max_retries=3, **options)

    @app.task
    def mail(): ...
    @logged("charge")
    def charge(): ...
    @retried(name="again")
    def retry(): ...
    @slow()
    def crawl(): ...
    def plain(): ...

    class Abstract(Task):
        def run(self): ...
    class Export(Task):
        def run(self): ...
    app.register_task(Export())

    app.conf.beat_schedule = {
        "night": {"task": "shop.charge", "schedule": crontab(hour=HOUR)},
        "often": dict(task="main.Export", schedule=60 * 5),
    }
    for each in ("again", "slow"):
        app.conf.beat_schedule[each] = {"task": each, "schedule": 30}

    def setup(sender):
        sender.add_periodic_task(10.0, mail.s())
        app.send_task("ledger.close")
  `);
  expect(tasks).toEqual([
    "again -> retry: 30",
    "ledger.close -> -",
    "main.Export -> Export.run: 60 * 5",
    "main.mail -> mail: 10.0",
    "shop.charge -> charge: crontab(hour=3)",
    "slow -> crawl: 30",
  ]);
  expect(services).toEqual(["queue RabbitMQ"]);
});

test("a queued task is named where it is chosen; a task's own variable is no task", () =>
  check(`
    from celery import Celery

    app = Celery()  # assembly: builds the Celery application

    @app.task(name="billing.charge")  # entry: is the task billing.charge
    def charge(line):
        signal = line.open()
        signal.delay(3)

    def later(task):
        task.apply_async(countdown=5)

    def buy():
        later(charge)  # wiring: queues the task billing.charge
        app.send_task("billing.charge")  # wiring: queues the task billing.charge
        app.send_task("elsewhere")
  `));

test("RQ's tasks are what is queued: functions, and names that a helper builds", async () => {
  const { tasks, services } = await rowsOf(`
    #- shop/__init__.py
    #- shop/jobs.py
    from rq.decorators import job

    @job("low", connection=None)
    def mail(): ...
    def export(): ...
    def sweep(): ...
    def idle(): ...

    #- shop/web.py
    import rq
    from flask import current_app
    from rq_scheduler import Scheduler
    from . import jobs

    def make(app):
        app.queue = rq.Queue()

    def launch(name):
        current_app.queue.enqueue(f"shop.jobs.{name}")

    def view(stack):
        launch("export")
        stack.enqueue(jobs.idle)

    def plan(entries):
        for entry in [each for each in entries if each]:
            Scheduler().schedule(scheduled_time=None, **entry)

    plan([{"func": jobs.sweep, "interval": 60}])
  `);
  expect(tasks).toEqual(["shop.jobs.export -> export", "shop.jobs.mail -> mail", "shop.jobs.sweep -> sweep: 60"]);
  expect(services).toEqual(["queue Redis"]);
});

test("huey, dramatiq and APScheduler", async () => {
  const { tasks, services } = await rowsOf(`
    import dramatiq
    from apscheduler.schedulers.background import BackgroundScheduler
    from apscheduler.triggers.cron import CronTrigger
    from dramatiq.brokers.rabbitmq import RabbitmqBroker
    from huey import SqliteHuey, crontab

    huey, scheduler = SqliteHuey(), BackgroundScheduler()
    dramatiq.set_broker(RabbitmqBroker())

    @huey.task(name="resize")
    def shrink(): ...
    @huey.periodic_task(crontab(minute="*/5"))
    def sweep(): ...
    @dramatiq.actor(actor_name="count")
    def count_words(): ...
    @scheduler.scheduled_job("interval", minutes=5, id="beat")
    def beat(): ...
    def backup(): ...
    def idle(): ...

    scheduler.add_job("main:backup", CronTrigger(hour=3))

    def plan(printer):
        printer.add_job(idle, "cron")
  `);
  expect(tasks).toEqual([
    "backup -> backup: CronTrigger(hour=3)",
    "beat -> beat: interval(minutes=5)",
    "count -> count_words",
    "main.resize -> shrink",
    'main.sweep -> sweep: crontab(minute="*/5")',
  ]);
  expect(services).toEqual(["queue RabbitMQ", "queue SQLite"]);
});

test("to call a huey task queues it, while to call an actor or a job runs it", () =>
  check(`
    import django_rq
    import dramatiq
    from huey.contrib.djhuey import db_task

    @db_task()  # entry: is the task shrink
    def shrink(): ...

    @dramatiq.actor  # entry: is the task count
    def count(): ...

    def export(): ...

    def view():
        shrink()  # wiring: queues the task shrink
        shrink.call_local()
        shrink.schedule(delay=5)  # wiring: schedules the task shrink
        count()
        count.send()  # wiring: queues the task count
        count.message()  # wiring: prepares the task count
        django_rq.get_queue("low").enqueue(export)  # wiring: queues the task export
  `));
