import { expect, test } from "vitest";
import { DJANGO_HARMLESS } from "../../src/python/libraries/django/harmless.js";
import { edgesFrom, listed, nameOf } from "./django-fixture.js";
import { check } from "./fixture.js";

test("a management command is the class Command of its file", async () => {
  const { commands } = await listed(`
    #- shop/management/commands/_shared.py
    from django.core.management.base import BaseCommand

    class Command(BaseCommand):
        def handle(self): ...

    #- shop/management/commands/base.py
    class Helper:
        def handle(self): ...

    #- shop/management/commands/sweep.py
    from django.core.management.base import BaseCommand
    from django.utils.translation import gettext_lazy as _

    class Command(BaseCommand):
        help = _("""Removes
            old carts.""")
        def handle(self): ...

    #- shop/management/commands/tidy.py
    from . import _shared

    class Command(_shared.Command): ...
  `);
  expect(commands.map(({ name, handler, help }) => [name, nameOf(handler), help])).toEqual([
    ["sweep", "Command.handle", "Removes old carts."],
    ["tidy", "Command", null],
  ]);
});

test("services are the engines that the settings name", async () => {
  const inventory = await listed(`
    #- settings.py
    import os

    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}
    if os.name:
        DATABASES["default"] = database("postgres://shop:hunter2@db/shop")
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
    STORAGES = {"default": {"BACKEND": "storages.backends.s3.S3Storage"}}

    #- mail.py
    from django.core.mail import send_mail

    KNOWN = ["django.db.backends.oracle"]

    def greet():
        send_mail("a", "b", None, [])
  `);
  expect(inventory.services.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    "database PostgreSQL",
    "database SQLite",
    "mail SMTP",
    "storage S3",
  ]);
  expect(JSON.stringify(inventory)).not.toContain("hunter2");
});

test("a dotted path in a setting leads to what it names", () =>
  check(`
    #- shop/__init__.py
    #- shop/settings.py
    MIDDLEWARE = ()
    MIDDLEWARE += ("shop.hooks.Timer",)  # wiring: brings in Timer; wiring: names Timer in MIDDLEWARE
    REST_FRAMEWORK = {"EXCEPTION_HANDLER": "shop.hooks.explain"}  # wiring: brings in explain
    LOGGING = {"loggers": {"shop.hooks.unnamed": {}}}
    note = "shop.hooks.unnamed"

    #- shop/hooks.py
    from django.utils.deprecation import MiddlewareMixin

    class Timer:  # wiring: is named in the setting MIDDLEWARE
        def process_view(self, request): ...  # wiring: is middleware that runs before each view
        def process_request(self, request): ...

    class Unlisted(MiddlewareMixin):
        def process_request(self, request): ...

    def explain(error): ...  # wiring: is named in the setting REST_FRAMEWORK

    def unnamed(): ...
  `));

test("sending a signal leads to its receivers, and to no others", async () => {
  const edges = await edgesFrom(
    "pay.py",
    `
    #- signals.py
    from django.dispatch import Signal, receiver

    paid, lost = Signal(), Signal()

    class Order: ...
    class Gift: ...

    @receiver([paid, lost])
    def count(sender): ...

    @receiver(paid, sender=Gift)
    def wrap(sender): ...

    def thank(sender): ...
    def mourn(sender): ...

    paid.connect(thank, sender=Order)
    lost.connect(mourn)

    #- pay.py
    from signals import Order, paid

    def pay():
        paid.send(sender=Order)
  `,
  );
  expect(edges).toEqual(["pay -> count", "pay -> thank"]);
});

test.each([
  ["django.db.models.Model.objects.filter().count", true],
  ["django.db.models.Q", true],
  ["django.utils.timezone.now", true],
  ["django.db.models.Model.objects.filter().get_or_create", false],
  ["django.db.models.Model.objects.raw", false],
  ["django.db.models.Model().save", false],
  ["django.contrib.auth.login", false],
  ["django.core.management.call_command", false],
])("%s is harmless: %s", (name, isHarmless) => {
  expect(DJANGO_HARMLESS.test(name)).toBe(isHarmless);
});
