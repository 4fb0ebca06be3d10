import { expect, test } from "vitest";
import { inventoryWith } from "../deployment/fixture.js";

const pathsOf = async (fixture, base) => (await inventoryWith(fixture, base)).routes.map(({ path }) => path).sort();
const router = (name) =>
  `#- app/${name}.py\nfrom fastapi import APIRouter\nrouter = APIRouter()\n@router.get("/all-${name}")\ndef every(): pass\n`;

test.each(['f"app.{name}"', '"." + name, "app"', 'f"..{name}", package="app.main"'])(
  "import_module(%s) mounts the routers that it names, and no other",
  async (given) => {
    const main = `#- app/main.py
from importlib import import_module
from fastapi import FastAPI
app = FastAPI()
for name in ("cats", "dogs"):
    app.include_router(import_module(${given}).router, prefix=f"/{name}")
`;
    const files = `#- app/__init__.py\n${["cats", "dogs", "unused"].map(router).join("")}${main}`;
    expect(await pathsOf(files, {})).toEqual(["/cats/all-cats", "/dogs/all-dogs"]);
  },
);

test("a REST router whose `urls` adds to those of its base keeps its prefix", async () => {
  const urls = `#- mill/urls.py
from django.urls import include, path
from rest_framework import routers, viewsets
from mill import views
class Router(routers.SimpleRouter):
    @property
    def urls(self):
        return super().urls + [path("grind/", views.grind)]
class Sacks(viewsets.ViewSet):
    def list(self, request): pass
first, second = Router(), Router()
first.register("sacks", Sacks)
second.register("bags", Sacks)
urlpatterns = [path("a/", include(first.urls)), path("b/", include(second.urls))]
`;
  expect(await pathsOf(urls, undefined)).toEqual(["/a/grind/", "/a/sacks/", "/b/bags/", "/b/grind/"]);
});
