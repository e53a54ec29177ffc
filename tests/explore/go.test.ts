import { describe, expect, it } from "vitest";
import { explore } from "./support.js";

const go = (name, imports, body) =>
  `package ${name}\nimport (\n${imports.map((path) => `\t"${path}"\n`).join("")})\n${body}\n`;
const GIN = "github.com/gin-gonic/gin";
const gin = (files) => explore({ "go.mod": "module shop.test/app\n", ...files }, "gin-routes");

describe("Gin routes", () => {
  it("follows groups through functions, methods and constants of other packages", async () => {
    const { keys, places, questions } = await gin({
      "main.go": go(
        "main",
        ["shop.test/app/server", "shop.test/app/orders"],
        `func main() {
  s, err := server.New()
  orders.NewHandler().Mount(s.API)
}`,
      ),
      "server/paths.go": go("server", [], `const (\n  base = root + "/v1"\n  root = "/api"\n)`),
      "server/server.go": go(
        "server",
        [GIN],
        `type Server struct { API *gin.RouterGroup }
func engine() (r *gin.Engine) { r = gin.Default(); return }
func New() (*Server, error) {
  if broken { return nil, errBroken }
  return &Server{API: engine().Group(base)}, nil
}`,
      ),
      "orders/http.go": go(
        "orders",
        [GIN, "net/http", "fmt"],
        `type Handler struct{}
func NewHandler() *Handler { return new(Handler) }
func (h *Handler) Mount(r gin.IRouter) {
  g := r.Group("orders").Use(auth())
  {
    g.GET("", h.list).POST("/", h.add)
    // g.GET("/old", h.list)
    g.Handle(http.MethodPut, fmt.Sprintf("/:%s", "id"), h.save)
    g.Match([]string{"PATCH", http.MethodDelete}, "/:id", h.save)
    g.Any(\`/files/*path\`, h.file)
  }
}`,
      ),
    });
    expect(keys("endpoint")).toEqual([
      "ALL /api/v1/orders/files/:path",
      "DELETE /api/v1/orders/:id",
      "GET /api/v1/orders",
      "PATCH /api/v1/orders/:id",
      "POST /api/v1/orders",
      "PUT /api/v1/orders/:id",
    ]);
    expect(places("GET /api/v1/orders")).toEqual(["orders/http.go:12", "orders/http.go:10", "server/server.go:9"]);
    expect(questions).toEqual([]);
  });

  it("follows package variables, init, embedded structs, tables of routes and settings", async () => {
    const { keys, questions } = await gin({
      "config.yaml": "http:\n  base-path: /v2\n",
      "main.go": go(
        "main",
        [GIN],
        `func main() {
  api = gin.New().Group(Settings.HTTP.Base)
  for i := 0; i < len(parts); i++ { parts[i](api) }
  all.Users()
  for _, route := range table { api.Handle(route.method, route.path, nil) }
}`,
      ),
      "parts.go": go(
        "main",
        [GIN],
        `type HTTP struct { Base string \`mapstructure:"base-path"\` }
type Config struct { HTTP HTTP \`mapstructure:"http"\` }
type Route struct { method, path string }
type Routes []Route
type users struct{}
type All struct { users }
var (
  Settings Config
  api *gin.RouterGroup
  parts []func(*gin.RouterGroup)
  all = All{}
  table = Routes{{"GET", "/a"}, Route{method: "POST", path: "/b"}}
)
func init() { parts = append(parts, func(g *gin.RouterGroup) { g.GET("/tags", nil) }) }
func (users) Users() { api.GET("/users", nil) }`,
      ),
    });
    expect(keys("endpoint")).toEqual(["GET /v2/a", "GET /v2/tags", "GET /v2/users", "POST /v2/b"]);
    expect(questions).toEqual([]);
  });

  it("places routes by their types where a container does the wiring", async () => {
    const { keys, questions } = await gin({
      "web.go": go(
        "web",
        [GIN],
        `type Web struct { engine *gin.Engine; modules []Module }
func (w Web) Setup() {
  api := w.engine.Group("/api")
  for _, m := range w.modules { m.Register(api) }
}
type Tags struct{}
func (Tags) Register(g *gin.RouterGroup) { g.GET("/tags", nil) }
func Health() { lookUp().(*gin.Engine).GET("/health", nil) }`,
      ),
    });
    expect(keys("endpoint")).toEqual(["GET /api/tags", "GET /health"]);
    expect(questions).toEqual([]);
  });

  it("follows an injector's stub by its result type, from a function that takes a context", async () => {
    const { keys, questions } = await gin({
      "app.go": go(
        "app",
        [GIN, "context", "github.com/google/wire"],
        `type Users struct{}
type Posts struct{}
type App struct { Users *Users; Posts *Posts }
func (*Users) Mount(g *gin.RouterGroup) { g.GET("/me", nil) }
func (*Posts) Mount(g *gin.RouterGroup) { g.GET("/new", nil) }
func build() (*App, error) { panic(wire.Build(set)) }
func Serve(ctx context.Context) {
  app, _ := build()
  r := gin.New()
  app.Users.Mount(r.Group("/users"))
  app.Posts.Mount(r.Group("/posts"))
}
func late(c *gin.Context) { engine.GET("/late", nil) }`,
      ),
    });
    expect(keys("endpoint")).toEqual(["GET /posts/new", "GET /users/me"]);
    expect(questions).toEqual([expect.stringContaining("app.go:19 ")]);
  });

  it("asks about what it cannot resolve, and survives cycles and a syntax error", async () => {
    const { keys, questions, repo } = await gin({
      "main.go": go(
        "main",
        [GIN, "os"],
        `var a, b = b, a
type Loop struct { *Loop }
func again(r *gin.Engine) { again(r); r.GET("/fine", nil); Loop{}.Missing() }
func main() {
  r := gin.New()
  again(r)
  r.GET(a, nil)
  r.GET(os.Getenv("P"), nil)
}
func Unused(g *gin.RouterGroup) { g.GET("/lost", nil) }
func broken() { x := := }`,
      ),
    });
    expect(keys("endpoint")).toEqual(["GET /fine"]);
    expect(questions).toEqual([expect.stringContaining("main.go:12, 13?"), expect.stringContaining("main.go:15 ")]);
    expect(repo.skipped.map(({ path }) => path)).toEqual(["main.go"]);
  });
});

describe("GORM models", () => {
  const gorm = (files) => explore({ "go.mod": "module app\n", ...files }, "gorm-models");

  it("reads fields, relations, validations and enums", async () => {
    const { values } = await gorm({
      "model/order.go": go(
        "model",
        ["gorm.io/gorm"],
        `type Status string
const ( Open Status = "open"; Paid Status = "paid" )
type Order struct {
  gorm.Model
  Code string \`gorm:"size:20;uniqueIndex" binding:"required,min=2"\`
  Total *int \`validate:"gte=1,lte=99"\`
  Status Status
  Label string \`gorm:"-"\`
  cache string
  Lines []*Line
  Parent *Order
}
type Line struct { ID uint; OrderID uint; Order Order }`,
      ),
    });
    expect(values("entity")).toEqual({
      Line: "ID uint @id, OrderID uint",
      Order:
        "ID uint @id, CreatedAt Time, UpdatedAt Time, DeletedAt Time?, Code string @unique, Total int?, Status Status",
    });
    expect(values("relation")).toEqual({
      "Line.Order": "one Order",
      "Order.Lines": "many Line",
      "Order.Parent": "at most one Order",
    });
    expect(values("rule")).toEqual({
      "Order.Code": "required: true; min length: 2; max length: 20",
      "Order.Total": "min: 1; max: 99",
    });
    expect(values("state")).toEqual({ Status: "open, paid" });
  });

  it("tells what is stored from bases, views, DTOs and a migration's copies", async () => {
    const { keys } = await gorm({
      "model/base.go": go(
        "model",
        [],
        'type Record struct { ID uint `gorm:"primaryKey"` }\ntype Loop struct { *Loop }',
      ),
      "model/all.go": go(
        "model",
        [],
        `type User struct {
  Record
}
type Post struct { Record }
type UserWithCount struct { User; Count int \`gorm:"column:n"\` }
type UserResponse struct { ID uint \`gorm:"column:id"\` }
type Setting struct { Key string }
func (Setting) TableName() string { return "settings" }
type Log struct { Text string }
type Visit struct { ID int }
type Page struct { ID int }`,
      ),
      "migrations/one.go": go("migrations", ["gorm.io/gorm"], "type OldUser struct { gorm.Model }"),
      "db.go": go(
        "main",
        ["gorm.io/gorm", "app/model"],
        `var tables = []any{new(model.Log), &model.User{}}
func start(db *gorm.DB) {
  for _, table := range tables { db.AutoMigrate(table) }
  var visit model.Visit
  db.Create(&visit)
}`,
      ),
    });
    expect(keys("entity")).toEqual(["Log", "Post", "Setting", "User", "Visit"]);
  });
});
