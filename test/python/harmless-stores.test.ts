import { expect, test } from "vitest";
import { apscheduler } from "../../src/python/libraries/apscheduler/index.js";
import { argparse } from "../../src/python/libraries/argparse/index.js";
import { celery } from "../../src/python/libraries/celery/index.js";
import { click } from "../../src/python/libraries/click/index.js";
import { dramatiq } from "../../src/python/libraries/dramatiq/index.js";
import { huey } from "../../src/python/libraries/huey/index.js";
import { peewee } from "../../src/python/libraries/peewee/index.js";
import { pluggy } from "../../src/python/libraries/pluggy/index.js";
import { rq } from "../../src/python/libraries/rq/index.js";
import { sqlalchemy } from "../../src/python/libraries/sqlalchemy/index.js";
import { typer } from "../../src/python/libraries/typer/index.js";
import { filesOf, link } from "./fixture.js";

const LIBRARIES = { apscheduler, argparse, celery, click, dramatiq, huey, peewee, pluggy, rq, sqlalchemy, typer };

test.each([
  ["sqlalchemy", "orm.Session().query(x).filter(x).all()", "orm.Session().flush()"],
  ["sqlalchemy", "select(x).where(x)", "Table('t').create(x)"],
  ["sqlalchemy", "create_engine(x)", "MetaData().drop_all(x)"],
  ["sqlalchemy", "orm.Session().scalars(sqlalchemy.select(x).limit(1))", "orm.Session().execute(x)"],
  ["sqlalchemy", "orm.Session().get(x, 1)", "orm.Session().query(x).delete()"],
  ["peewee", "Model.select().where(x)", "Model.select().create_table(x)"],
  ["peewee", "CharField()", "SqliteDatabase(x).drop_tables(x)"],
  ["celery", "Celery().task(x)", "Celery().send_task(x)"],
  ["celery", "chain(x)", "chain(x)()"],
  ["huey", "crontab()", "SqliteHuey()"],
  ["rq", "Queue()", "Queue().enqueue(x)"],
  ["dramatiq", "actor(x)", "actor(x).send()"],
  ["apscheduler", "triggers.cron.CronTrigger()", "Scheduler().add_job(x)"],
  ["click", "echo(x)", "echo(x, file=x)"],
  ["click", "option(x)", "edit(x)"],
  ["typer", "Option(x)", "launch(x)"],
  ["argparse", "ArgumentParser().add_argument(x)", "FileType('w')"],
  ["pluggy", "HookspecMarker(x)", "PluginManager(x).hook.save()"],
] as const)("%s.%s writes nothing, but %s may", (name, harmless, doubtful) => {
  const library = LIBRARIES[name];
  const mayWrite = (call: string) => {
    const files = filesOf(`\nimport ${name}\n${name}.${call}`);
    const program = link(files);
    const site = files.flatMap((file) => program.sitesOfFile(file)).at(-1);
    if (site?.verdict.is !== "foreign") throw new Error(`${call} is not resolved`);
    return library.mayWrite?.(site, program) ?? !site.verdict.names.every((each) => library.harmless?.test(each));
  };
  expect([mayWrite(harmless), mayWrite(doubtful)]).toEqual([false, true]);
});
