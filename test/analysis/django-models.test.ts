import { expect, test } from "vitest";
import { edgesFrom, listed, nameOf } from "./django-fixture.js";
import { check } from "./fixture.js";

test("models have their tables, their inherited fields, and what those refer to", async () => {
  const { models } = await listed(`
    #- conf/settings.py
    INSTALLED_APPS = ["shop", "people.apps.People"]
    AUTH_USER_MODEL = "staff.Clerk"

    #- people/__init__.py
    #- people/apps.py
    from django.apps import AppConfig

    class People(AppConfig):
        name = "people"
        label = "staff"

    #- people/models.py
    from django.contrib.auth.base_user import AbstractBaseUser

    class Clerk(AbstractBaseUser):
        last_login = None

    #- shop/__init__.py
    #- shop/models.py
    from django.conf import settings
    from django.contrib.contenttypes.fields import GenericForeignKey
    from django.db import models
    from model_utils.fields import MonitorField
    from model_utils.models import TimeStampedModel

    class Price(models.IntegerField): ...

    def flag():
        return models.BooleanField()

    class Plain:
        ignored = models.IntegerField()

    class Total(models.Func):
        output_field = models.IntegerField()

    class Owned(models.Model):
        owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
        class Meta:
            abstract = True

    class Order(Plain, Owned):
        price = Price()
        paid = flag()
        paid_at = MonitorField(monitor="paid")
        subject = GenericForeignKey()
        tags = models.ManyToManyField("Tag")
        objects = models.Manager()

    class Gift(Order):
        note = models.TextField()

    class Late(Order):
        class Meta:
            proxy = True

    class Tag(TimeStampedModel):
        parent = models.ForeignKey("self", models.CASCADE)
        class Meta:
            db_table = "tags"
  `);
  expect(models.map((each) => [nameOf(each.unit), each.table, each.fields.join(" "), each.refers.map(nameOf)])).toEqual(
    [
      ["Clerk", "staff_clerk", "password", []],
      ["Gift", "shop_gift", "owner price paid paid_at tags note", ["Clerk", "Tag"]],
      ["Late", "shop_order", "owner price paid paid_at tags", ["Clerk", "Tag"]],
      ["Order", "shop_order", "owner price paid paid_at tags", ["Clerk", "Tag"]],
      ["Tag", "tags", "created modified parent", ["Tag"]],
    ],
  );
});

test("a base of which nothing is known makes a model only of a class with fields", async () => {
  const { models } = await listed(`
    #- blog/models.py
    from django import forms
    from django.db import models
    from wagtail.blocks import StructBlock
    from wagtail.models import Page

    class Post(Page):
        body = models.TextField()

    class Quote(StructBlock):
        body = forms.CharField()
  `);
  expect(models.map(({ table, fields }) => [table, fields])).toEqual([["blog_post", ["body"]]]);
});

test("managers, their querysets and relations lead to the project's methods", async () => {
  const edges = await edgesFrom(
    "use.py",
    `
    #- shop/models.py
    from django.db import models

    class LogSet(models.QuerySet):
        def dry(self):
            return self.filter(wet=False)
        def long(self):
            return self.filter(metres=3)

    class PileSet(models.QuerySet):
        def tall(self): ...

    class Piles(models.Manager):
        def get_queryset(self):
            return PileSet(self.model)
        def near(self): ...

    class SawSet(models.QuerySet):
        def sharp(self): ...

    class Saws(models.Manager.from_queryset(SawSet)): ...

    class Pile(models.Model):
        objects = Piles()
        spare = models.Manager.from_queryset(PileSet)()
        def burn(self): ...

    class Log(models.Model):
        pile = models.ForeignKey(Pile, models.CASCADE, related_name="logs")
        objects = LogSet.as_manager()
        def split(self): ...

    class Saw(models.Model):
        objects = Saws()

    #- use.py
    from shop.models import Log, Pile, Saw

    def chained():
        Log.objects.filter(pk=1).dry().long()
    def through_manager():
        Pile.objects.filter(pk=1).tall()
    def built():
        Pile.spare.tall()
        Saw.objects.sharp()
    def row():
        Pile.objects.get(pk=1).burn()
    def related(pile: Pile):
        pile.logs.dry()
        for log in pile.logs.all():
            log.split()
    def near_misses():
        Pile.objects.filter(pk=1).near()
        Pile.objects.tall()
        Log.objects.values("pk").first().split()
  `,
  );
  expect(edges).toEqual([
    "built -> PileSet.tall",
    "built -> SawSet.sharp",
    "chained -> LogSet.dry",
    "chained -> LogSet.long",
    "related -> Log.split",
    "related -> LogSet.dry",
    "row -> Pile.burn",
    "through_manager -> PileSet.tall",
  ]);
});

test("only what reaches the database is a write", () =>
  check(`
    #- shop/models.py
    from django import forms
    from django.contrib.auth import get_user_model
    from django.contrib.auth.forms import PasswordResetForm
    from django.contrib.auth.models import User
    from django.db import models

    class Orders(models.Manager):
        def place(self):
            self.create()  # persistence: saves Order to the database

    class Order(models.Model):
        objects = Orders()

    class Line(models.Model):  # persistence: is stored in the database
        order = models.ForeignKey(Order, models.CASCADE, related_name="lines")

    class LineForm(forms.ModelForm): ...

    def writes(order: Order):
        User.objects.create_user("a")  # persistence: saves User to the database
        get_user_model().objects.create_superuser("b")  # persistence: saves get_user_model() to the database
        Order.objects.create()  # persistence: saves Order to the database
        order.lines.filter(pk=1).delete()  # persistence: deletes order.lines from the database
        order.lines.add(Line())  # persistence: updates order.lines in the database
        Line().save(False)  # persistence: saves Line to the database

    def near_misses():
        Line.objects.aggregate(n=1).update(a=1)
        Line.objects.in_bulk().update(a=1)
        Line.objects.values().latest("pk").update(a=1)
        Line.objects.values()[0].update(a=1)
        for row in Line.objects.values():
            row.update(a=1)
        LineForm().save(False)
        PasswordResetForm().save()
  `));
