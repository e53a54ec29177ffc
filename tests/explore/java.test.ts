import { describe, expect, it } from "vitest";
import { explore } from "./support.js";

const SRC = "src/main/java/shop";
const java = (body, name = "shop") =>
  `package ${name};\nimport org.springframework.web.bind.annotation.*;\nimport jakarta.persistence.*;\n${body}\n`;

describe("Spring routes", () => {
  it("joins class and method mappings in each form, and leaves out comments and clients", async () => {
    const { keys, places, questions } = await explore(
      {
        [`${SRC}/Orders.java`]: java(`@RestController @RequestMapping("orders")
class Orders {
  @GetMapping Object all() { return "@GetMapping(\\"/text\\")"; }
  // @GetMapping("/old")
  @GetMapping({"/{id:\\\\d{1,9}}", "/latest/"}) Object one() { return null; }
  @RequestMapping(path = "/{id}", method = {RequestMethod.PUT, PATCH}) void save() {}
  @RequestMapping("/hook") void hook() {}
}`),
        [`${SRC}/Stock.java`]: java(`@FeignClient("stock") interface Stock { @GetMapping("/stock") int count(); }`),
      },
      "spring-routes",
    );
    expect(keys("endpoint")).toEqual([
      "ALL /orders/hook",
      "GET /orders",
      "GET /orders/:id",
      "GET /orders/latest",
      "PATCH /orders/:id",
      "PUT /orders/:id",
    ]);
    expect(places("GET /orders")).toEqual([`${SRC}/Orders.java:6`, `${SRC}/Orders.java:4`]);
    expect(questions).toEqual([]);
  });

  it("follows constants, interfaces, base classes and the project's own annotations", async () => {
    const { keys } = await explore(
      {
        [`${SRC}/web/Urls.java`]: java(
          `public interface Urls { String API = "/api/v" + 2; class Cart { static final String ROOT = API + "/carts"; } }`,
          "shop.web",
        ),
        [`${SRC}/CartApi.java`]: java(`import shop.web.Urls;
@RequestMapping(Urls.Cart.ROOT) interface CartApi { @PostMapping void add(); }`),
        [`${SRC}/Crud.java`]: java(`abstract class Crud<T> {
  @DeleteMapping("/{id}") void drop(T id) {}
  @GetMapping("/base") void list() {}
}`),
        [`${SRC}/OpenGet.java`]: java(`@RequestMapping(method = RequestMethod.GET) @interface OpenGet {}`),
        [`${SRC}/Carts.java`]: java(`@RestController class Carts extends Crud<Long> implements CartApi {
  public void add() {}
  @OpenGet("/mine") void list() {}
}`),
        [`${SRC}/Ping.java`]: java(`import static shop.web.Urls.*;
@Controller class Ping { @GetMapping(API + "/ping") void ping() {} }`),
      },
      "spring-routes",
    );
    expect(keys("endpoint")).toEqual([
      "DELETE /api/v2/carts/:id",
      "GET /api/v2/carts/mine",
      "GET /api/v2/ping",
      "POST /api/v2/carts",
    ]);
  });

  it("gives each application its own context path and placeholders, under its default profile", async () => {
    const controller = (path) => java(`@RestController class Web { @GetMapping("${path}") void get() {} }`);
    const { keys, places } = await explore(
      {
        [`a/${SRC}/Web.java`]: controller(`\${app.base}/\${app.name:items}`),
        "a/src/main/resources/application.yml": `version: @project.version@
server:
  servlet:
    contextPath: \${CONTEXT:/a}
app.base: /v1
---
spring.config.activate.on-profile: cloud
server.servlet.context-path: /cloud
`,
        [`b/${SRC}/Web.java`]: controller("/b"),
        "b/src/main/resources/application.properties": "\ufeffspring.profiles.active=dev\r\n",
        "b/src/main/resources/application-dev.properties":
          "server.servlet.context-path = /dev\r\n#server.servlet.context-path=/no",
      },
      "spring-routes",
    );
    expect(keys("endpoint")).toEqual(["GET /a/v1/items", "GET /dev/b"]);
    expect(places("GET /a/v1/items")).toContain("a/src/main/resources/application.yml:4");
  });

  it("reads router functions, view controllers and a prefix that configuration adds", async () => {
    const { keys } = await explore(
      {
        [`${SRC}/Web.java`]: java(`class Web {
  RouterFunction<ServerResponse> routes() {
    return route().path("/fn", b -> b.GET("/{id}", h::one).POST(h::add)).build()
      .andNest(path("/old"), route(DELETE("/{id}").and(accept(JSON)), h::drop));
  }
  void views(ViewControllerRegistry r) { r.addViewController("/login").setViewName("login"); }
  void paths(PathMatchConfigurer c) { c.addPathPrefix("/api", HandlerTypePredicate.forAnnotation(RestController.class)); }
}
@RestController class Data { @GetMapping("/data") void get() {} }
@Controller class Home { @GetMapping("/") void get() {} }`),
      },
      "spring-routes",
    );
    expect(keys("endpoint")).toEqual([
      "DELETE /old/:id",
      "GET /",
      "GET /api/data",
      "GET /fn/:id",
      "GET /login",
      "POST /fn",
    ]);
  });

  it("asks about what it cannot resolve, and survives cycles and a syntax error", async () => {
    const { keys, questions, repo } = await explore(
      {
        [`${SRC}/Loop.java`]: java(`@RestController class Loop extends Loop {
  static final String A = B + "/a", B = A;
  @GetMapping(A) void a() {}
  @GetMapping("\${unset}") void b() {}
  @GetMapping("/fine") void c() { int = ; }
}`),
        [`${SRC}/Pets.java`]: java("@RestController class Pets implements PetsApi {}"),
        "src/main/resources/application.yml": "server:\n\tport: 1\n",
      },
      "spring-routes",
    );
    expect(keys("endpoint")).toEqual(["GET /fine"]);
    expect(questions).toEqual([expect.stringContaining("Loop.java:6, 7?"), expect.stringContaining("Pets.java:4?")]);
    expect(repo.skipped.map(({ path }) => path)).toEqual([`${SRC}/Loop.java`, "src/main/resources/application.yml"]);
  });
});

describe("JPA models", () => {
  it("reads entities with inherited fields, relations, validations and enums, and no base or DTO", async () => {
    const { values } = await explore(
      {
        [`${SRC}/Base.java`]: java(
          "@MappedSuperclass abstract class Base { Long id; @Id Long getId() { return id; } }",
        ),
        [`${SRC}/Status.java`]: java(`enum Status { OPEN("o"), PAID("p"); static final int COUNT = 2; }`),
        [`${SRC}/OrderDto.java`]: java("/** Not an @Entity. */ class OrderDto { @NotNull String code; }"),
        [`${SRC}/Order.java`]: java(`@Entity @Table(name = "orders") class Order extends Base {
  static final int MAX = 1_000;
  @NotBlank @Size(min = 2, max = 20) @Column(unique = true, length = 40) String code;
  @Min(-5) @Max(MAX) int total;
  Status status;
  @Transient String label;
  transient int hash;
  @OneToMany(mappedBy = "order") List<Line> lines;
  @ManyToOne Order parent;
}
@Entity class Line extends Base { @ManyToOne(optional = false) Order order; }`),
      },
      "jpa-models",
    );
    expect(values("entity")).toEqual({
      Line: "id Long @id",
      Order: "id Long @id, code String @unique, total int, status Status",
    });
    expect(values("relation")).toEqual({
      "Line.order": "one Order",
      "Order.lines": "many Line",
      "Order.parent": "at most one Order",
    });
    expect(values("rule")).toEqual({
      "Order.code": "required: true; min length: 2; max length: 20",
      "Order.total": "min: -5; max: 1000",
    });
    expect(values("state")).toEqual({ Status: "OPEN, PAID" });
  });
});
