import { test } from "vitest";
import { check } from "./fixture.js";

test("URLs take the prefixes of their includes, and lead to functions, classes and view sets", () =>
  check(`
    #- site_/urls.py
    from django.contrib import admin
    from django.urls import include, path

    urlpatterns = [path("admin/", admin.site.urls), path("shop/", include("shop.urls"))]  # wiring: brings in shop/urls.py

    #- shop/__init__.py
    #- shop/urls.py
    from django.contrib.auth.decorators import login_required
    from django.urls import include, path, re_path
    from rest_framework.routers import DefaultRouter
    from . import views

    router = DefaultRouter()
    router.register("orders", views.Orders)  # wiring: registers routes
    extra = [path("help/", views.help)]  # wiring: registers routes
    urlpatterns = [  # wiring: registers routes
        path("", login_required(views.index)),
        re_path(r"^cart/(?P<id>(a|b)[0-9]+)/$", views.cart),
        path("api/", include(router.urls)),
        path("more/", include(extra)),
    ]

    #- shop/views.py
    from django.views import View
    from rest_framework.decorators import action
    from rest_framework.viewsets import ModelViewSet

    def index(request):
        pass  # entry: serves /shop/

    def help(request):
        pass  # entry: serves /shop/more/help/

    class Cart(View):  # entry: serves /shop/cart/<id>/
        def post(self, request):
            pass  # entry: serves /shop/cart/<id>/

        def list(self):
            pass

    cart = Cart.as_view()

    class Orders(ModelViewSet):  # entry: serves /shop/api/orders
        def perform_create(self, serializer):
            pass  # entry: serves /shop/api/orders

        def destroy(self, request, pk):
            pass  # entry: serves /shop/api/orders/<pk>/

        @action(detail=False)
        def late(self, request):
            pass  # entry: serves /shop/api/orders/late/

    #- shop/near.py
    from .views import index

    def path(route, view): ...

    urlpatterns = [path("x/", index)]
  `));

test("a write names its model", () =>
  check(`
    #- shop/models.py
    from django.db import models

    class Stamped(models.Model):  # persistence: gives stored fields to its subclasses
        made = models.DateTimeField()
        class Meta:
            abstract = True

    class Tag(models.Model):  # persistence: is stored in the table tags
        name = models.CharField()
        class Meta:
            db_table = "tags"

    class Open(models.Manager):
        def place(self):
            return self.create()  # persistence: saves self.model to the database

    class Order(Stamped):  # persistence: is stored in the database
        tags = models.ManyToManyField(Tag)
        notes = models.JSONField()

        def save(self, **options):
            super().save(**options)  # persistence: saves Order to the database

    #- shop/views.py
    from django import forms
    from django.db import connection
    from django.shortcuts import get_object_or_404
    from .models import Order, Tag

    class TagForm(forms.ModelForm): ...

    async def edit(request, image):
        tag = get_object_or_404(Tag, pk=1)
        tag.save()  # persistence: saves Tag to the database
        await Tag.objects.acreate(name="a")  # persistence: saves Tag to the database
        Tag.objects.filter(name="a").exclude(pk=1).update(name="b")  # persistence: updates Tag in the database
        for old in Tag.objects.all():
            old.delete()  # persistence: deletes Tag from the database
        order = Order.objects.get(pk=1)
        order.tags.add(tag)  # persistence: updates order.tags in the database
        order.line_set.create()  # persistence: saves order.line_set to the database
        order.notes.update(a=1)
        order.save()  # persistence: saves Order to the database (in save)
        form = TagForm(request.POST)
        form.save(commit=False)
        form.save()  # persistence: saves TagForm to the database
        image.save()
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM tags")  # persistence: deletes from the table tags
  `));

test("settings, middleware, signals and management commands", () =>
  check(`
    #- shop/__init__.py
    #- shop/settings.py
    INSTALLED_APPS = ["shop"]  # config: defines Django's settings
    MIDDLEWARE = ["shop.hooks.Timer"]  # wiring: brings in Timer

    #- shop/hooks.py
    from django.conf import settings
    from django.db.models.signals import post_delete, post_save
    from django.dispatch import receiver

    class Timer:  # wiring: is named in the setting MIDDLEWARE
        def __call__(self, request):  # wiring: is middleware that runs around each request
            return settings.SLOW  # config: reads the setting SLOW

    class Unlisted:
        def __call__(self, settings):
            return settings.SLOW

    @receiver(post_save, sender=Timer)  # wiring: runs on the signal post_save of Timer
    def saved(sender):
        return getattr(settings, "LOUD", False)  # config: reads the setting LOUD

    def gone(sender):
        pass  # wiring: runs on the signal post_delete

    post_delete.connect(gone)  # wiring: brings in gone

    #- shop/management/commands/sweep.py
    from django.core.management.base import BaseCommand

    class Command(BaseCommand):
        def handle(self):  # entry: is the management command sweep
            pass

    class Helper:
        def handle(self):
            pass
  `));
