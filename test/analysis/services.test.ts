import { expect, test } from "vitest";
import { check } from "./fixture.js";
import { inventoryIn } from "./inventory-rows.js";

const IMPORTS = `import boto3, decouple, elasticsearch, httpx, os, psycopg, pymongo, redis, requests, shutil, smtplib
import sqlite3, subprocess, sys, tempfile, torch, urllib.request
from pathlib import Path`;

test.each([
  ['requests.get("https://api.a.org:8443/v1?token=abc")', "http api.a.org"],
  ['requests.request("GET", f"https://me:{input()}@a.org/{input()}")', "http a.org"],
  ['requests.get("https://me:pa/ss@a.org/")', "http …"],
  ["requests.get(input())", "http …"],
  ['def call(host):\n    requests.post(f"https://{host}/x")\ncall("a.org")\ncall("b.org")', "http a.org; http b.org"],
  ['httpx.Client(base_url="https://a.org").get("/x")', "http a.org"],
  ['urllib.request.urlopen(urllib.request.Request("https://a.org/x"))', "http a.org"],
  ['requests.get(decouple.config("API", default="https://a.org") + "/x")', "http a.org"],
  ['{}.get("https://a.org")', ""],
  ['subprocess.run(["/usr/bin/git", *sys.argv])', "program git"],
  ['subprocess.run(sys.argv + ["status"])', "program …"],
  ['subprocess.run([*sys.argv, "status"])', "program …"],
  ['command = ["gs"]\ncommand += sys.argv\nsubprocess.run(command)', "program gs"],
  ['os.system("PGPASSWORD=hunter2 pg_dump shop")', "program pg_dump"],
  ['subprocess.Popen([sys.executable, "x.py"]), subprocess.call([shutil.which("gs")])', "program gs; program python"],
  ['def run(c):\n    subprocess.run(c)\nrun(["git", "log"])\nrun(["hg", *sys.argv])', "program git; program hg"],
  ['open("state.json", "w"), open("given.json"), open(input(), "w"), open(f"{input()}.json", "w")', "file state.json"],
  ['STATE = Path(input()) / "state"\n(STATE / "seen.txt").write_text("")', "file …/state/seen.txt"],
  ['torch.save({}, os.path.join("out", "ckpt.pt"))', "file out/ckpt.pt"],
  ['with tempfile.TemporaryDirectory() as d:\n    open(f"{d}/page.txt", "w")', ""],
  ['sqlite3.connect("shop.db"), sqlite3.connect(":memory:")', "database SQLite; file shop.db"],
  ['psycopg.connect("postgres://me:hunter2@db"), pymongo.MongoClient()', "database MongoDB; database PostgreSQL"],
  [
    "redis.from_url(input()), elasticsearch.Elasticsearch(), smtplib.SMTP()",
    "cache Redis; mail SMTP; search Elasticsearch",
  ],
  ['boto3.client("s3"), boto3.Session().resource("sqs"), boto3.client("sts")', "http AWS sts; queue SQS; storage S3"],
])("the services of %j", async (source, expected) => {
  const { services } = await inventoryIn(`\n${IMPORTS}\n${source}`);
  expect(services.map(({ kind, name }) => `${kind} ${name}`).join("; ")).toBe(expected);
});

test("a service is used where it gets its name", async () => {
  const { services } = await inventoryIn(`
    import os
    def run(command):
        os.system(command)
    def log(branch):
        run("git log " + branch)
    def main():
        log("main"), run(input())
  `);
  expect(services.map(({ name, usedIn }) => `${name} ${usedIn}`)).toEqual(["git main.py::log", "… main.py::run"]);
});

test("requests and mail are sent; a client that is never used is only made", () =>
  check(`
    import flask_mail, http.client, httpx, requests, smtplib, urllib.request

    def fetch(url):
        requests.post(url, json={})  # resource: sends a request to url
        requests.request("GET", url="/a")  # resource: sends a request to "/a"
        urllib.request.urlopen(url)  # resource: sends a request to url
        urllib.request.Request(url)
        with httpx.Client() as client:  # resource: opens a connection
            client.get(url).json().get("a")  # resource: sends a request to url
        with requests.Session() as idle:  # resource: makes a client
            idle.headers.get("a")
        http.client.HTTPConnection("a.org")  # resource: makes a client

    def tell(message):
        with smtplib.SMTP("a.org") as server:  # resource: opens a connection
            server.send_message(message)  # resource: sends mail
        smtplib.SMTP()  # resource: makes a client
        flask_mail.Mail().send(flask_mail.Message("hello"))  # resource: sends mail
  `));

test("a method of boto3 does what its service does", () =>
  check(`
    import boto3

    def work(key):
        s3 = boto3.client("s3")
        s3.put_object(Bucket="b", Key=key)  # persistence: stores key in S3
        s3.get_object(Bucket="b", Key=key)
        boto3.resource("s3").Bucket("b").objects.all().delete()  # persistence: deletes from S3
        boto3.resource("dynamodb").Table("t").put_item(Item={})  # persistence: writes to DynamoDB
        boto3.client("sqs").send_message(MessageBody="")  # resource: sends a message through SQS
        boto3.client("ses").send_email()  # resource: sends mail
        boto3.client("iot-data").publish()
  `));

test("documents are written through attributes and through keys", () =>
  check(`
    import pymongo
    from elasticsearch import Elasticsearch

    def work():
        client = pymongo.MongoClient()
        client.shop.orders.insert_one({})  # persistence: writes to client.shop.orders in MongoDB
        orders = client["shop"]["orders"]
        orders.delete_many({})  # persistence: deletes from orders in MongoDB
        client.shop["x"].update_one({}, {})  # persistence: writes to client.shop["x"] in MongoDB
        orders.find_one({}).update({})
        search = Elasticsearch()
        search.index(index="posts", document={})  # persistence: writes to "posts" in Elasticsearch
        search.search(index="posts").update({})
  `));

test("arrays and frames are saved to a path, and not to a buffer or a string", () =>
  check(`
    import io, numpy, os, pandas, sys, torch

    def save(model):
        torch.save(model, os.path.join("out", "a.pt"))  # persistence: writes os.path.join("out", "a.pt")
        torch.save(model, io.BytesIO())
        torch.save(model, model.place)
        numpy.save("a.npy", [1])  # persistence: writes "a.npy"
        frame = pandas.read_csv("a.csv")
        frame.to_csv("b.csv")  # persistence: writes "b.csv"
        frame.to_csv(index=False), frame.to_csv(sys.stdout)
        frame.to_sql("rows", None)  # persistence: writes the table rows
  `));

test("a table is named whole, or not at all", () =>
  check(`
    from psycopg2.extensions import cursor
    from psycopg2.extras import execute_values

    def work(c: cursor, name):
        c.execute('INSERT INTO main."hit count" VALUES (1)')  # persistence: writes the table main.hit count
        c.execute("DELETE FROM ONLY [old rows]")  # persistence: deletes from the table old rows
        c.execute("/* all */ TRUNCATE visits")  # persistence: deletes from the table visits
        c.execute(f"UPDATE shop.{name} SET a = 1")  # persistence: writes a table
        c.execute("UPDATE log_%s SET a = 1", name)  # persistence: writes a table
        c.execute("SELECT '; DROP TABLE users'")
        execute_values(c, "INSERT INTO t VALUES %s", [])  # persistence: writes the table t
  `));

test("what removes itself, or lies in memory, is not kept", () =>
  check(`
    import dbm, io, json, os, tempfile, zipfile

    def work():
        with tempfile.NamedTemporaryFile("w") as scratch:  # resource: makes a temporary file
            json.dump({}, scratch)
        with tempfile.NamedTemporaryFile("w", delete=False) as kept:  # resource: makes a temporary file
            json.dump({}, kept)  # persistence: writes JSON to kept
        zipfile.ZipFile(io.BytesIO(), "w")  # resource: opens io.BytesIO()
        out, into = os.pipe()  # resource: opens a pipe
        os.fdopen(into, "w")  # resource: opens into
        dbm.open("a")  # resource: opens "a"
        dbm.open("b", "c")  # resource: opens "b"; persistence: keeps state in "b"
  `));

test("a process or an executor starts only when it is used", () =>
  check(`
    from concurrent.futures import ThreadPoolExecutor
    from multiprocessing import Process

    def work():
        started = Process()  # resource: starts a process
        started.start()
        idle = Process()  # resource: makes a process
        pool = ThreadPoolExecutor()  # resource: makes a pool of workers
  `));

test("a client that is handed on, or whose method is, counts as used", () =>
  check(`
    import flask, redis
    from concurrent.futures import ThreadPoolExecutor

    def work(app: flask.Flask):
        app.cache = redis.Redis()  # resource: connects to Redis
        idle = redis.Redis()  # resource: makes a client
        with ThreadPoolExecutor() as pool:  # resource: starts a pool of workers
            yield pool.map
  `));

test("Redis names a key only where the call has one", () =>
  check(`
    import redis

    def work(client: redis.Redis):
        client.mset({"a": 1})  # persistence: writes Redis keys
        client["a"] = 1  # persistence: writes to Redis
        client.hgetall("a")["b"] = 1
        client.publish("news", "a")  # resource: sends a message through Redis
  `));
