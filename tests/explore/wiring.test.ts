import { expect, test } from "vitest";
import { explore } from "./support.js";

test("a prefix is followed through Object.assign, where the last source wins", async () => {
  const { keys } = await explore(
    {
      "config.js": 'const base = { prefix: "/old" };\nmodule.exports = Object.assign({}, base, { prefix: "/api" });',
      "app.js": `const express = require("express"), app = express(), router = express.Router();
router.get("/a", h);
app.use(require("./config").prefix, router);`,
    },
    "express-routes",
  );
  expect(keys("endpoint")).toEqual(["GET /api/a"]);
});

test.each([
  ["kinds[stage()]()", "pass", ["GET /api/a"]],
  ["kinds.get(stage(), Dev)()", "pass", ["GET /api/a"]],
  ['kinds.get("live")', 'mount = "/live"', ["GET /live/a"]],
  ["kinds[stage()]()", 'mount = "/live"', []],
])("settings picked by %s, with `%s` in one class, give only a certain prefix", async (pick, body, expected) => {
  const { keys, questions } = await explore(
    {
      "main.py": `from fastapi import APIRouter, FastAPI
from deploy import stage
class Dev:
    mount = "/api"
class Live(Dev):
    ${body}
kinds = {"dev": Dev, "live": Live}
chosen = ${pick}
router = APIRouter()
@router.get("/a")
def a(): pass
app = FastAPI()
app.include_router(router, prefix=chosen.mount)`,
    },
    "fastapi-routes",
  );
  expect(keys("endpoint")).toEqual(expected);
  expect(questions.length > 0).toBe(expected.length === 0);
});

test("Django patterns can be added to after format_suffix_patterns", async () => {
  const { keys } = await explore(
    {
      "site/settings.py": 'ROOT_URLCONF = "site.urls"',
      "site/urls.py": `from django.urls import path
from rest_framework import generics, routers, viewsets
from rest_framework.urlpatterns import format_suffix_patterns
class Tags(generics.ListAPIView): pass
class Notes(viewsets.ReadOnlyModelViewSet): pass
router = routers.SimpleRouter()
router.register("notes", Notes)
urlpatterns = format_suffix_patterns([path("tags/", Tags.as_view())])
urlpatterns.extend(router.urls)`,
    },
    "django-routes",
  );
  expect(keys("endpoint").sort()).toEqual(["GET /notes", "GET /notes/:pk", "GET /tags"]);
});

test("a React wrapper of any name is a route if it takes a path and a component", async () => {
  const { keys } = await explore(
    {
      "package.json": '{"dependencies":{"react-router-dom":"5"}}',
      "App.jsx": `import { Route, Switch } from "react-router-dom";
const Private = ({ component: View, ...rest }) => <Route {...rest} render={() => <View />} />;
export default () => <Switch><Private path="/inbox" component={Inbox} /><Icon path="/a.svg" /></Switch>;`,
    },
    "react-router-pages",
  );
  expect(keys("page")).toEqual(["/inbox"]);
});

test.each([
  'for (const name in all) app.use("/" + name, all[name]);',
  'Object.entries(all).forEach(([name, one]) => app.use("/" + name, one));',
])("every router of a table with spreads is mounted by %s", async (loop) => {
  const { keys } = await explore(
    {
      "app.js": `const express = require("express"), app = express();
const books = express.Router().get("/", h), tags = express.Router().post("/", h);
const core = { books }, all = { ...core, tags };
${loop}`,
    },
    "express-routes",
  );
  expect(keys("endpoint").sort()).toEqual(["GET /books", "POST /tags"]);
});
