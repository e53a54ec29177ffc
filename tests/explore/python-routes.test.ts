import { describe, expect, test } from "vitest";
import { explore } from "./support.js";

const endpoints = async (files, rule) => {
  const { keys, ...rest } = await explore(files, rule);
  return { found: keys("endpoint"), ...rest };
};

describe("FastAPI", () => {
  test("prefixes are followed across packages, from a default in the settings", async () => {
    const { found, places, questions } = await endpoints(
      {
        "api/shop/__init__.py": "",
        "api/shop/core.py": `from pydantic import BaseSettings, Field
class Base(BaseSettings):
    version: str = Field(default="v2")
class Options(Base):
    debug: bool = False
def load(): return Options()`,
        "api/shop/main.py": `from fastapi import FastAPI
from shop.core import load
from . import web
def create_app(root="/api"):
    app = FastAPI()
    app.include_router(web.router, prefix=f"{root}/{load().version}")
    return app`,
        "api/shop/web/__init__.py": `import fastapi
from . import exports, orders
router = fastapi.APIRouter()
[router.include_router(module.router) for module in (exports, orders)]`,
        "api/shop/web/exports.py": `from fastapi import APIRouter
router = APIRouter(prefix="/%s" % "exports")
router.add_api_route("/csv", print, methods=["POST"])`,
        "api/shop/web/orders.py": `from fastapi import APIRouter
router = APIRouter(prefix="/orders")
# @router.get("/old")
"""@router.get("/sample")"""
@router.get(
    "/{id:int}", **docs)
async def one(id): ...
@router.api_route(path="", methods=["PUT", "HEAD"])
def put(): ...`,
      },
      "fastapi-routes",
    );
    expect(found).toEqual(["GET /api/v2/orders/:id", "POST /api/v2/exports/csv", "PUT /api/v2/orders"]);
    expect(places(found[0])).toEqual(["api/shop/web/orders.py:5", "api/shop/web/orders.py:2", "api/shop/main.py:6"]);
    expect(questions).toEqual([]);
  });

  test("subclassed routers, classes that build an app, mounted apps and proxied settings are followed", async () => {
    const { found } = await endpoints(
      {
        "config.py": `class Defaults:\n    API_PREFIX = "/v1"\nsettings = proxy(Defaults)`,
        "main.py": `from fastapi import APIRouter, FastAPI
from config import settings
class Guarded(APIRouter):
    def __init__(self, tags=None, **kwargs):
        super().__init__(tags=tags, **kwargs)
users = Guarded(prefix="/users")
class Users:
    @users.delete("/{id}")
    def remove(self, id): ...
class Server:
    def __init__(self):
        self.app = FastAPI()
        inner = FastAPI()
        inner.include_router(users)
        self.app.mount(settings.API_PREFIX, inner)
    def routes(self):
        @self.app.get("/health")
        def health(): ...`,
      },
      "fastapi-routes",
    );
    expect(found).toEqual(["DELETE /v1/users/:id", "GET /health"]);
  });

  test("a router is followed through a file that only hands it to the factory", async () => {
    const { found } = await endpoints(
      {
        "build.py": `import fastapi\ndef build(routes, **kwargs):\n    fastapi.FastAPI(**kwargs).include_router(routes)`,
        "main.py": "from build import build\nfrom web import router\ndef start(): return build(routes=router)",
        "web.py": `from fastapi import APIRouter\nrouter = APIRouter()\n@router.get("/a")\ndef a(): ...`,
      },
      "fastapi-routes",
    );
    expect(found).toEqual(["GET /a"]);
  });

  test("a path may be built from numbers, enums, joins and defaults, and a prefix of None is none", async () => {
    const { found, questions } = await endpoints(
      {
        "main.py": `import enum, fastapi, os
VERSION = 3
class Part(str, enum.Enum):
    USERS = "users"
router = fastapi.APIRouter()
def add(path, prefix=None):
    router.add_api_route(path, print)
    fastapi.FastAPI().include_router(router, prefix=prefix)
add("/".join([os.getenv("ROOT") or "/api", f"v{VERSION}", Part.USERS.value]))`,
      },
      "fastapi-routes",
    );
    expect([found, questions]).toEqual([["GET /api/v3/users"], []]);
  });

  test("a name is found among many modules that all import everything from each other", async () => {
    const names = Array.from({ length: 14 }, (_, index) => `m${index}`);
    const stars = names.map((name) => `from ${name} import *`).join("\n");
    const files = Object.fromEntries(names.map((name) => [`${name}.py`, stars]));
    const main = `from fastapi import FastAPI\n${stars}\nFastAPI().get(PATH, missing())`;
    const { found } = await endpoints(
      { ...files, "m0.py": `${stars}\nPATH = "/a"`, "main.py": main },
      "fastapi-routes",
    );
    expect(found).toEqual(["GET /a"]);
  });

  test("a computed path and a router that is never included are questions, and a syntax error or a cycle ends nothing", async () => {
    const { found, questions, repo } = await endpoints(
      {
        "a.py": `from fastapi import FastAPI, APIRouter
from b import *
app = FastAPI()
loose = APIRouter()
loose.include_router(loose)
class Loop(Loop): ...
@app.get("/ok")
def ok(): ...
@app.get(nowhere)
def computed(): ...
@loose.get("/lost")
def lost(): ...
def broken(:`,
        "b.py": "from a import *",
      },
      "fastapi-routes",
    );
    expect(found).toEqual(["GET /ok"]);
    expect(questions).toEqual([expect.stringContaining("at a.py:9?"), expect.stringContaining("at a.py:11 served")]);
    expect(repo.skipped).toEqual([{ path: "a.py", reason: expect.stringContaining("line 13") }]);
  });
});

describe("Flask", () => {
  test("a prefix given on registering replaces the blueprint's own, and nested blueprints add up", async () => {
    const { found, questions } = await endpoints(
      {
        "site/__init__.py": `from flask import Flask
from importlib import import_module
def create_app(config):
    app = Flask(__name__)
    from site.shop import bp
    app.register_blueprint(bp, url_prefix="/store")
    for name in ("blog",):
        app.register_blueprint(import_module("site.{}".format(name)).bp)
    return app`,
        "site/blog.py": `from flask import Blueprint, current_app
bp = Blueprint("blog", __name__, url_prefix="/blog")
@bp.post("/<slug>")
def edit(slug): ...
@current_app.route("/ping")
def ping(): ...`,
        "site/shop/__init__.py": `from flask import Blueprint
bp = Blueprint("shop", __name__, url_prefix="/shop")
cart = Blueprint("cart", __name__, url_prefix="/cart")
bp.register_blueprint(cart)
from site.shop import routes`,
        "site/shop/routes.py": `from . import bp, cart
@bp.route("/")
@cart.route("/<int:id>", methods=("GET", "POST", "OPTIONS"))
def show(id=None): ...`,
      },
      "flask-routes",
    );
    expect(found).toEqual([
      "GET /ping",
      "GET /store",
      "GET /store/cart/:id",
      "POST /blog/:slug",
      "POST /store/cart/:id",
    ]);
    expect(questions).toEqual([]);
  });

  test("classes serve the methods that they define, in Flask, RESTful, RESTX and smorest", async () => {
    const { found } = await endpoints(
      {
        "app.py": `import flask, flask_restful, flask_restx, flask_smorest
from flask.views import MethodView
app = flask.Flask(__name__)
class Readable(MethodView):
    def get(self): ...
class Note(Readable):
    def put(self): ...
app.add_url_rule("/note", view_func=Note.as_view("note"))

class Pets(flask_restful.Resource):
    def post(self): ...
    def delete(self, id): ...
rest = flask_restful.Api(prefix="/rest")
rest.add_resource(Pets, "/pets", "/pets/<int:id>")
rest.init_app(app)

bp = flask.Blueprint("x", __name__, url_prefix="/x")
ns = flask_restx.Namespace("cats")
@ns.route("/<id>")
class Cat(flask_restx.Resource):
    def patch(self, id): ...
flask_restx.Api(bp).add_namespace(ns)
app.register_blueprint(bp)

blp = flask_smorest.Blueprint("tags", __name__, url_prefix="/tags")
@blp.route("/")
class Tags(Readable): ...
flask_smorest.Api(app).register_blueprint(blp)`,
      },
      "flask-routes",
    );
    expect(found).toEqual([
      "DELETE /rest/pets/:id",
      "GET /note",
      "GET /tags",
      "PATCH /x/cats/:id",
      "POST /rest/pets",
      "PUT /note",
    ]);
  });
});

describe("Django", () => {
  const site = (urls, rest) => ({
    "site/settings.py": `ROOT_URLCONF = "site.urls"`,
    "site/urls.py": `from django.urls import include, path, re_path\n${urls}`,
    ...rest,
  });

  test("includes are followed from the root, and a view's methods come from its code", async () => {
    const { found, places, questions } = await endpoints(
      site(
        `from django.contrib import admin
prefix = ""
if sub := lookup(): prefix = f"{sub}/"
urlpatterns = [path("admin/", admin.site.urls), path("auth/", include("allauth.urls"))]
urlpatterns += [path(prefix + "blog/", include(("blog.urls", "blog")))]`,
        {
          "blog/urls.py": `from django.conf.urls import url
from django.urls import path
from django.contrib.auth.decorators import login_required
from .views import *
urlpatterns = [
    path("", index),
    url(r"^(?P<year>[0-9]{4}(?:x)?)/(\\d+)\\.html/?$", edit),
    path("<int:pk>/like", like),
    path("hook", hook),
    path("new", login_required(New.as_view())),
]`,
          "blog/views.py": `from django.views import generic
def index(request): return render(request, "a")
def edit(request): return form(request)
def form(request):
    if request.method == "POST": save()
    return render(request, "a")
@require_http_methods(["PUT"])
def like(request): ...
def hook(request):
    if request.method not in ("POST", "DELETE"): return HttpResponse(status=405)
    return render(request, "a")
class New(generic.CreateView): ...`,
        },
      ),
      "django-routes",
    );
    expect(found).toEqual([
      "DELETE /blog/hook",
      "GET /blog",
      "GET /blog/:year/:param.html",
      "GET /blog/new",
      "POST /blog/:year/:param.html",
      "POST /blog/hook",
      "POST /blog/new",
      "PUT /blog/:pk/like",
    ]);
    expect(places("GET /blog")).toEqual(["blog/urls.py:6", "site/urls.py:6"]);
    expect(questions).toEqual([]);
  });

  test("what follows a test for POST serves GET too, unless it is a refusal", async () => {
    const view = (name, rest) =>
      `def ${name}(request):\n    if request.method == "POST":\n        return save()\n    ${rest}`;
    const { found } = await endpoints(
      site(
        `${view("a", "else:\n        return JsonResponse(rows())")}
${view("b", `return JsonResponse({"error": "no"})`)}
${view("c", `return redirect("a")`)}
from django.conf.urls.i18n import i18n_patterns
from django.utils.translation import gettext_lazy as _
urlpatterns = i18n_patterns(path(_("a"), a), path("b", b), path("c", c)) + static()`,
      ),
      "django-routes",
    );
    expect(found).toEqual(["GET /a", "POST /a", "POST /b", "POST /c"]);
  });

  test("REST framework's routers list what each viewset has", async () => {
    const { found } = await endpoints(
      site(
        `from rest_framework import routers
from rest_framework_nested.routers import NestedSimpleRouter
from site import views
router = routers.DefaultRouter()
router.register(r"books", views.Books)
nested = NestedSimpleRouter(router, "books", lookup="book")
nested.register("notes", views.Notes)
urlpatterns = [*router.urls, path("n/", include(nested.urls)), path("me", views.Me.as_view()), path("up", views.up)]`,
        {
          "site/views.py": `from rest_framework import generics, mixins, viewsets
class Books(viewsets.ModelViewSet):
    lookup_field = "isbn"
    http_method_names = ["get", "post", "patch"]
    @action(detail=True, methods=["post"], url_path="lend-out")
    def lend(self, request, isbn): ...
    @action(detail=False)
    def recent(self, request): ...
class Notes(mixins.DestroyModelMixin, viewsets.GenericViewSet): ...
class Me(generics.RetrieveDestroyAPIView): ...
@api_view()
def up(request): ...`,
        },
      ),
      "django-routes",
    );
    expect(found).toEqual([
      "DELETE /me",
      "DELETE /n/books/:book_isbn/notes/:pk",
      "GET /books",
      "GET /books/:isbn",
      "GET /books/recent",
      "GET /me",
      "GET /up",
      "PATCH /books/:isbn",
      "POST /books",
      "POST /books/:isbn/lend-out",
    ]);
  });

  test("a loose pattern, an unknown view and a list that nothing includes are questions, and a cycle ends", async () => {
    const { found, questions } = await endpoints(
      site(
        `from vendor import Odd
def home(request): ...
urlpatterns = [
    path("", home),
    path("again/", include("site.urls")),
    re_path(r"^a|b$", home),
    path("odd", Odd.as_view()),
]`,
        { "old/urls.py": `from django.urls import path\nurlpatterns = [path("x", x)]` },
      ),
      "django-routes",
    );
    expect(found).toEqual(["GET /"]);
    expect(questions).toEqual([
      expect.stringContaining("path is served at site/urls.py:7?"),
      expect.stringContaining("methods are served at site/urls.py:8?"),
      expect.stringContaining("routes at old/urls.py:2 served"),
    ]);
  });
});
