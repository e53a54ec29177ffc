import { describe, expect, it } from "vitest";
import { explore } from "./support.js";

const using = (name, files) => ({ "package.json": JSON.stringify({ dependencies: { [name]: "1" } }), ...files });

describe("React Router", () => {
  const read = (files) => explore(using("react-router-dom", files), "react-router-pages");

  it("joins nested routes, and leaves out frames, redirects, not-found routes and comments", async () => {
    const found = await read({
      "paths.ts": 'export enum Paths { Shelf = "/shelf" }\nexport const book = (id: string) => `book/${id}`;',
      "App.tsx": `import { Paths, book } from "./paths";
        export default () => <Routes>
          <Route path={Paths.Shelf} element={<ShelfLayout />}>
            <Route index element={<Navigate to="all" />} />
            <Route path={book(":isbn?")} element={<Book />} />
            {isStaff && <Route path="/shelf/stock" element={<Guard><Stock /></Guard>} />}
          </Route>
          <Route element={<Guard />}><Route path="loans" element={<Loans />}><Route path=":id" element={<Loan />} /></Route></Route>
          {/* <Route path="/old" element={<Old />} /> */}
          <Route path={window.target} element={<Odd />} />
          <Route path="*" element={<Missing />} />
          <Route path="/" element={<RoleRedirect />} />
        </Routes>;
        function RoleRedirect() { return isStaff ? <Navigate to="/shelf" /> : <Navigate to="/loans" />; }`,
    });
    expect(found.keys("page")).toEqual(["/loans", "/loans/:id", "/shelf/book/:isbn", "/shelf/stock"]);
    expect(found.places("/shelf/book/:isbn")).toEqual(["App.tsx:5", "App.tsx:3"]);
    expect(found.questions).toEqual([expect.stringContaining("App.tsx:10")]);
  });

  it("follows route objects, a basename and the routes inside a lazy component", async () => {
    const found = await read({
      "main.jsx": `import staff from "./staff";
        const Desk = lazy(() => import("./Desk"));
        createBrowserRouter([
          { path: "/", element: <Root />, children: [
            { index: true, lazy: () => import("./Home") },
            ...staff,
          ] },
          { path: "desk/*", element: <Desk /> },
        ], { basename: "/library" });`,
      "staff.jsx": `export default [
        { path: "staff", children: [
          { index: true, Component: Staff },
          { path: "away", loader: leave } ] },
        { path: "rota", children: [
          { index: true, Component: Rota } ] }];`,
      "Desk.jsx": 'export default function Desk() { return useRoutes([{ path: "/returns", element: <Returns /> }]); }',
    });
    expect(found.keys("page")).toEqual(["/library", "/library/desk/returns", "/library/rota", "/library/staff"]);
    expect(found.places("/library/rota")[0]).toBe("staff.jsx:6");
    expect(found.questions).toEqual([]);
  });

  it("reads version 5's wrappers, relative matches and tables that are mapped to routes", async () => {
    const found = await read({
      "table.js": `export default [{ area: "/staff", path: "/rota", component: Rota }, { area: "/kiosk", path: "/scan", component: Scan }];`,
      "App.js": `import table from "./table";
        const PrivateRoute = ({ path, component }) => <Route path={path} component={component} />;
        const Help = ({ match }) => <Switch><Route path={\`\${match.path}/:topic\`} component={Topic} /></Switch>;
        export default () => <Switch>
          <Route exact path={["/", "/start"]}><Home /></Route>
          <PrivateRoute path="/me" component={Me} />
          <Route path="/help" component={Help} />
          <Route path="/gone" render={() => <Redirect to="/" />} />
          {table.map((one) => { if (one.area === "/staff") return <Route path={one.area + one.path} component={one.component} />; })}
          {table.map((one) => one.area !== "/staff" ? <Route path={"/k" + one.path} component={one.component} /> : null)}
        </Switch>;`,
    });
    expect(found.keys("page")).toEqual(["/", "/help", "/help/:topic", "/k/scan", "/me", "/staff/rota", "/start"]);
    expect(found.questions).toEqual([]);
  });

  it("reads version 7's routes.ts, where a module without a component is no page", async () => {
    const view = "export default function View() {}";
    const found = await read({
      "app/routes.ts": `import { index, layout, prefix, route as r } from "@react-router/dev/routes";
        export default [index("home.tsx"), r("feed.xml", "feed.ts"), r("/*", "missing.tsx"),
          layout("frame.tsx", [...prefix("books", [r(":id", "book.tsx")])]), ...(await flatRoutes())];`,
      "app/feed.ts": "export const loader = () => 1;",
      "app/routes/_staff.tsx": view,
      "app/routes/_staff.rota_.$day/route.tsx": view,
    });
    expect(found.keys("page")).toEqual(["/", "/books/:id", "/rota/:day"]);
  });

  it("survives a syntax error and routes that contain themselves", async () => {
    const found = await read({
      "a.jsx": 'import { b } from "./b";\nexport const a = [...b, ...b];\nuseRoutes(a);',
      "b.jsx": 'import { a } from "./a";\nexport const b = [...a, ...a];',
      "c.jsx": 'const c = <Route path="/kept" element={<Kept />} />;\nfunction ( {',
    });
    expect(found.keys("page")).toEqual(["/kept"]);
    expect(found.repo.whySkipped("a.jsx")).toContain("too involved");
    expect(found.repo.whySkipped("c.jsx")).toContain("line 2");
  });
});

it("reads TanStack Router's file routes and code routes", async () => {
  const route = (id, options = "component: View") => `export const Route = createFileRoute("${id}")({ ${options} });`;
  const found = await explore(
    using("@tanstack/react-router", {
      "routes/_in.tsx": route("/_in"),
      "routes/_in/index.tsx": route("/_in/"),
      "routes/_in/books/route.tsx": route("/_in/books"),
      "routes/_in/books/$id.tsx": route("/_in/books/$id"),
      "routes/(open)/books_.new.tsx": route("/(open)/books_/new"),
      "routes/out.tsx": route("/out", "beforeLoad: leave"),
      "routes/$.tsx": route("/$"),
      "code.tsx": `const root = createRootRouteWithContext()({});
        const frame = createRoute({ getParentRoute: () => root, id: "frame", component: Frame });
        const desk = createRoute({ getParentRoute: () => frame, path: "desk" });
        createRoute({ getParentRoute: () => desk, path: "files/$" }).lazy(load);
        const loop = createRoute({ getParentRoute: () => loop, path: "loop", component: Loop });`,
    }),
    "tanstack-pages",
  );
  expect(found.keys("page")).toEqual(["/", "/books/:id", "/books/new", "/desk/files/:splat"]);
  expect(found.questions).toEqual([expect.stringContaining("code.tsx:5")]);
});

it("reads Vue Router's children and spread modules, and tables that are added later", async () => {
  const found = await explore(
    using("vue-router", {
      "router.js": `import loans from "./loans";
        export const later = [{ path: "/staff", component: RouteView, children: [{ path: "rota", component: Rota }] }];
        createRouter({ routes: [
          { path: "/", component: Shell, redirect: "/loans", children: [...loans, { path: "/help/:topic(\\\\w+)?", component: Help }] },
          { path: "/:rest(.*)*", component: Missing },
        ] });`,
      "loans.js": `export default [{ path: "loans", component: Frame, children: [
          { path: "", component: () => import("./List.vue") },
          { path: ":id", component: Loan } ] }];`,
      "stray.js": 'export default [{ path: "stray", component: Stray }, { path: "/menu", component: "views/menu" }];',
    }),
    "vue-router-pages",
  );
  expect(found.keys("page")).toEqual(["/help/:topic", "/loans", "/loans/:id", "/staff/rota"]);
  expect(found.places("/loans/:id").slice(0, 2)).toEqual(["loans.js:3", "loans.js:1"]);
  expect(found.questions).toEqual([expect.stringContaining("stray.js:1")]);
});

it("reads the folder that Nuxt makes Vue Router's table from", async () => {
  const names = ["index", "(shop)/books/[id]", "[...rest]"];
  const files = Object.fromEntries(names.map((name) => [`pages/${name}.vue`, "<template><p /></template>"]));
  expect((await explore(using("nuxt", files), "vue-router-pages")).keys("page")).toEqual(["/", "/books/:id"]);
});

it("reads SvelteKit's pages and endpoints through groups and matchers", async () => {
  const found = await explore(
    using("@sveltejs/kit", {
      "src/routes/+page.svelte": "<script></script>\n<h1>Home</h1>",
      "src/routes/+layout.svelte": "<slot />",
      "src/routes/(in)/[[lang]]/books/[id=isbn]/+page@.svelte": "<p />",
      "src/routes/out/+page.server.ts": "export const load = leave;",
      "src/routes/api/[...key]/+server.ts":
        "export const GET = a;\n// export const PUT = b;\nexport function POST() {}",
    }),
    ["sveltekit-pages", "sveltekit-endpoints"],
  );
  expect(found.keys("page")).toEqual(["/", "/:lang/books/:id"]);
  expect(found.keys("endpoint")).toEqual(["GET /api/:key", "POST /api/:key"]);
});
