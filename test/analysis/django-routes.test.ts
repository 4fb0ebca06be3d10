import { expect, test } from "vitest";
import { routesIn } from "./django-fixture.js";

const SITE = `
    #- conf/__init__.py
    #- conf/base.py
    ROOT_URLCONF = "conf.urls"
    API_ROOT = "v1/"
    HOOK_TOKEN = "hunter2hunter2"
    LANGUAGE_CODE = "de"
    REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]}

    #- conf/settings.py
    from .base import *

    API_ROOT = "v2/"

    #- manage.py
    import os

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "conf.settings")

    #- shop/__init__.py
`;

test("a table has a row for each place where it is mounted, however it is put together", async () => {
  const routes = await routesIn(`${SITE}
    #- conf/urls.py
    from django.conf import settings
    from django.conf.urls.i18n import i18n_patterns
    from django.urls import include, path, re_path
    from shop import urls as shop, views

    def pages(kind):
        return [path(f"{kind}/new/", views.a)]

    unused = [path("unused/", views.a)]
    urlpatterns = [
        path("north/", include("shop.urls")),
        path("south/", include((shop.urlpatterns, "shop"), namespace="south")),
        path(settings.API_ROOT, include([*pages("cat"), *pages("dog")])),
        path(getattr(settings, "ABSENT", "fallback/"), views.a),
        path(f"hook/{settings.HOOK_TOKEN}/", views.a),
        re_path(r"^file/(?P<name>[\\w.]+)\\.txt$", views.b),
        path("auth/", include("rest_framework.urls")),
    ] + [path(f"{name}/", view) for name, view in [("x", views.a), ("y", views.b)]]
    if settings.API_ROOT:
        urlpatterns.append(path("debug/", views.b))
    for page in ("faq", "terms"):
        urlpatterns += [path(page, views.b)]
    urlpatterns += i18n_patterns(path("about/", views.a))

    #- shop/urls.py
    from django.urls import path
    from . import views

    urlpatterns = [path("<int:pk>/", views.b)]

    #- shop/old_urls.py
    from django.urls import path
    from . import views

    urlpatterns = [path("old/", views.b)]

    #- shop/views.py
    def a(request): ...
    def b(request): ...
  `);
  expect(routes).toEqual([
    "/auth/… -",
    "/de/about/ a",
    "/debug/ b",
    "/fallback/ a",
    "/faq b",
    "/file/(?P<name>[\\w.]+).txt b",
    "/hook/…/ a",
    "/north/<int:pk>/ b",
    "/south/<int:pk>/ b",
    "/terms b",
    "/v2/cat/new/ a",
    "/v2/dog/new/ a",
    "/x/ a",
    "/y/ b",
  ]);
});

test("views have their methods and guards, through wrappers", async () => {
  const routes = await routesIn(`${SITE}
    #- conf/urls.py
    from django.contrib.auth.decorators import login_required
    from django.urls import path
    from django.views.decorators.csrf import csrf_exempt
    from django.views.generic import TemplateView
    from shop import views

    urlpatterns = [
        path("a/", login_required(csrf_exempt(views.save))),
        path("b/", views.staff_only(views.read)),
        path("c/", views.Edit.as_view()),
        path("d/", views.Closed.as_view()),
        path("e/", TemplateView.as_view(template_name="e.html")),
        path("f/", views.News()),
        path("g/", views.page("g")),
        path("h/", views.Logged.as_view()),
        path("i/", views.urls),
    ]

    #- shop/views.py
    from django.contrib.auth.decorators import login_required, permission_required
    from django.contrib.auth.mixins import LoginRequiredMixin
    from django.contrib.syndication.views import Feed
    from django.utils.decorators import method_decorator
    from django.views import View, generic
    from django.views.decorators.http import require_http_methods, require_POST

    def staff_only(view):
        def checked(request):
            return view(request)
        return checked

    def page(name):
        def show(request): ...
        return show

    @require_POST
    def save(request): ...

    @permission_required("shop.read")
    @require_http_methods(["GET", "PUT"])
    def read(request): ...

    class Edit(LoginRequiredMixin, generic.UpdateView): ...

    @method_decorator(login_required, name="dispatch")
    @method_decorator(staff_only, name="get")
    class Closed(View):
        http_method_names = ["get"]
        def get(self, request): ...
        def post(self, request): ...

    def urls(request): ...

    class News(Feed): ...

    class Logged(View):
        @classmethod
        def as_view(cls, **options):
            return login_required(super().as_view(**options))
        def delete(self, request): ...
  `);
  expect(routes).toEqual([
    "POST /a/ save login_required",
    "GET,PUT /b/ read staff_only,permission_required",
    "GET,POST,PUT /c/ Edit LoginRequiredMixin",
    "GET /d/ Closed login_required",
    "GET /e/ -",
    "/f/ News",
    "/g/ page.show",
    "DELETE /h/ Logged login_required",
    "/i/ urls",
  ]);
});

test("routers expand view sets, with their mixins and actions", async () => {
  const routes = await routesIn(`${SITE}
    #- conf/urls.py
    from django.urls import include, path
    from rest_framework import routers
    from rest_framework_nested.routers import NestedSimpleRouter
    from shop import views

    class Bare(routers.SimpleRouter):
        def __init__(self):
            super().__init__(trailing_slash=False)

        def register(self, prefix, viewset):
            super().register(f"my-{prefix}", viewset, basename=prefix)

    class Listing(routers.SimpleRouter):
        routes = [routers.Route(url="^{prefix}/all$", mapping={"get": "list"}, name="all", detail=False, initkwargs={})]

    router = routers.DefaultRouter()
    router.register("orders", views.Orders, basename="order")
    lines = NestedSimpleRouter(router, "orders", lookup="order")
    lines.register("lines", views.Lines, basename="line")
    bare = Bare()
    bare.register("lines", views.Lines)
    extra = routers.SimpleRouter()
    extra.register("extra", views.Lines, basename="extra")
    listing = Listing()
    listing.registry.extend(extra.registry)
    unmounted = routers.SimpleRouter()
    unmounted.register("never", views.Lines, basename="never")

    urlpatterns = [
        path("api/", include(router.urls + lines.urls)),
        path("b/", include([*bare.urls, *listing.urls])),
        path("one/", views.Orders.as_view({"put": "update"})),
        path("ping/", views.ping),
        path("top/", views.Top.as_view()),
    ]

    #- shop/views.py
    from rest_framework import generics, mixins, viewsets
    from rest_framework.decorators import action, api_view, permission_classes
    from rest_framework.permissions import AllowAny, IsAdminUser

    class Exports:
        @action(detail=False)
        def export(self, request): ...

        @action(detail=False)
        def hidden(self, request): ...

    class Orders(Exports, viewsets.ModelViewSet):
        lookup_field = "code"
        http_method_names = ["get", "post", "put", "delete"]

        def hidden(self, request): ...

        @action(["post"], detail=True, url_path="pay-now", permission_classes=[IsAdminUser])
        def pay(self, request, code): ...

        @pay.mapping.delete
        def refund(self, request, code): ...

    class Lines(mixins.ListModelMixin, viewsets.GenericViewSet):
        permission_classes = []

    class Top(generics.ListCreateAPIView):
        permission_classes = [AllowAny & (IsAdminUser | AllowAny), ~IsAdminUser]

    @api_view(["POST"])
    @permission_classes([AllowAny])
    def ping(request): ...
  `);
  expect(routes).toEqual([
    "GET /api/ -",
    "GET,POST /api/orders/ Orders IsAuthenticated",
    "GET,PUT,DELETE /api/orders/(?P<code>[^/.]+)/ Orders IsAuthenticated",
    "POST,DELETE /api/orders/(?P<code>[^/.]+)/pay-now/ Orders IsAdminUser",
    "GET /api/orders/(?P<order_code>[^/.]+)/lines/ Lines",
    "GET /api/orders/export/ Orders IsAuthenticated",
    "GET /b/extra/all Lines",
    "GET /b/my-lines Lines",
    "PUT /one/ Orders IsAuthenticated",
    "POST /ping/ ping AllowAny",
    "GET,POST /top/ Top AllowAny & (IsAdminUser | AllowAny),…",
  ]);
});

test("Django Ninja joins the prefixes of its routers", async () => {
  const routes = await routesIn(`${SITE}
    #- conf/urls.py
    from django.urls import path
    from ninja import NinjaAPI
    from ninja.security import django_auth

    api = NinjaAPI(auth=django_auth)
    api.add_router("/events/", "shop.api.router")

    @api.get("/health", auth=None)
    def health(request): ...

    urlpatterns = [path("api/", api.urls)]

    #- shop/api.py
    from ninja import Router

    router = Router()
    unmounted = Router()

    @router.api_operation(["PUT", "PATCH"], "/{int:pk}")
    def change(request, pk: int): ...

    @unmounted.get("/never")
    def never(request): ...
  `);
  expect(routes).toEqual(["PUT,PATCH /api/events/{int:pk} change django_auth", "GET /api/health health"]);
});

test("the routers of Channels nest, inside their middleware", async () => {
  const routes = await routesIn(`
    #- asgi.py
    from channels.auth import AuthMiddlewareStack
    from channels.generic.websocket import WebsocketConsumer
    from channels.routing import ProtocolTypeRouter, URLRouter
    from django.urls import path

    class Chat(WebsocketConsumer): ...

    rooms = URLRouter([path("<room>/", Chat.as_asgi())])
    application = ProtocolTypeRouter({"websocket": URLRouter([path("ws/", AuthMiddlewareStack(rooms))])})
  `);
  expect(routes).toEqual(["WEBSOCKET /ws/<room>/ Chat AuthMiddlewareStack"]);
});

const APP = `
    #- shop/__init__.py
    #- shop/urls.py
    from django.urls import include, path

    def cart(request): ...

    urlpatterns = [path("my/", include([path("cart/", cart)]))]
`;

test("a prefix that is not known is never left out", async () => {
  expect(await routesIn(APP)).toEqual(["…/my/cart/ cart"]);
  expect(await routesIn(`${APP}\n    #- shop/wsgi.py\n`)).toEqual(["/my/cart/ cart"]);
  const computed = `${APP}
    #- settings.py
    ROOT_URLCONF = "urls"

    #- urls.py
    from django.urls import include, path

    urlpatterns = [path("plug-in/", include(input()))]
  `;
  expect(await routesIn(computed)).toEqual(["/plug-in/… -", "…/my/cart/ cart"]);
});

test("tables that include themselves, or each other many times over, end", async () => {
  const doubling = Array.from(
    { length: 40 },
    (_, at) => `    t${at + 1} = [path("a/", include(t${at})), path("b/", include(t${at}))]`,
  );
  const routes = await routesIn(`
    #- urls.py
    from django.urls import include, path

    def view(request): ...

    t0 = []
${doubling.join("\n")}
    urlpatterns = [path("x/", view), path("again/", include("urls")), path("", include(t40))]
  `);
  expect(routes).toContain("/x/ view");
});
