import { languageOf } from "../../../repo/scope.js";
import { groupBy } from "../../../text/strings.js";
import { type Found, fact } from "../facts.js";
import { namedIn } from "../known.js";
import { CODE_LINE, citeFirst } from "../lines.js";
import type { Survey } from "../survey.js";

/** What may define routes, pages or entities that no rule reads, so that an empty table is not taken for the truth. */

const LANGUAGES = ["Rust", "Kotlin", "Scala", "C#", "C", "C++", "Swift", "Dart", "Elixir", "Haskell", "Clojure", "Lua"];
/** A language is substantial with this share of the source files, or with this many. */
const [SHARE, MANY] = [0.1, 30];

const ROUTES = {
  Koa: "koa",
  Nuxt: "nuxt",
  "Django Ninja": "django-ninja",
  hapi: "@hapi/hapi hapi",
  restify: "restify",
  Elysia: "elysia",
  AdonisJS: "@adonisjs/core",
  Sails: "sails",
  Feathers: "@feathersjs/feathers",
  LoopBack: "@loopback/core loopback",
  tRPC: "@trpc/server",
  Strapi: "@strapi/strapi",
  Payload: "payload",
  TypeGraphQL: "type-graphql",
  Pothos: "@pothos/core",
  Tornado: "tornado",
  Sanic: "sanic",
  Litestar: "litestar",
  Falcon: "falcon",
  Pyramid: "pyramid",
  Bottle: "bottle",
  Graphene: "graphene graphene-django",
  Strawberry: "strawberry-graphql",
  Echo: "github.com/labstack/echo",
  Fiber: "github.com/gofiber/fiber",
  chi: "github.com/go-chi/chi",
  "gorilla/mux": "github.com/gorilla/mux",
  httprouter: "github.com/julienschmidt/httprouter",
  Beego: "github.com/beego/beego github.com/astaxie/beego",
  "go-zero": "github.com/zeromicro/go-zero",
  Quarkus: "quarkus-rest* io.quarkus",
  Micronaut: "micronaut-http-server* io.micronaut.application",
  Ktor: "ktor-server-*",
  Dropwizard: "dropwizard-core",
  Javalin: "javalin",
  "Vert.x": "vertx-web",
  Sinatra: "sinatra",
  Grape: "grape",
  Hanami: "hanami",
  Roda: "roda",
  Symfony: "symfony/framework-bundle",
  Slim: "slim/slim",
  CakePHP: "cakephp/cakephp",
  Yii: "yiisoft/yii2",
  CodeIgniter: "codeigniter4/framework",
  "ASP.NET": "microsoft.net.sdk.web microsoft.aspnetcore.app microsoft.aspnet.mvc microsoft.aspnet.webapi",
  Axum: "axum",
  "Actix Web": "actix-web",
  Rocket: "rocket",
  warp: "warp",
};
const PAGES = {
  Angular: "@angular/core",
  Astro: "astro",
  Gatsby: "gatsby",
  Remix: "@remix-run/react",
  "Solid Router": "@solidjs/router",
  Qwik: "@builder.io/qwik-city",
  Ember: "ember-source",
  "Expo Router": "expo-router",
  "React Navigation": "@react-navigation/native",
  Streamlit: "streamlit",
  Blazor: "microsoft.net.sdk.blazorwebassembly",
};
const ENTITIES = {
  Sequelize: "sequelize sequelize-typescript",
  MikroORM: "@mikro-orm/core",
  Objection: "objection",
  Knex: "knex",
  Kysely: "kysely",
  Convex: "convex",
  Peewee: "peewee",
  "Tortoise ORM": "tortoise-orm",
  Beanie: "beanie",
  MongoEngine: "mongoengine",
  ent: "entgo.io/ent",
  Bun: "github.com/uptrace/bun",
  XORM: "xorm.io/xorm",
  MyBatis: "mybatis mybatis-*",
  Exposed: "exposed-core",
  Sequel: "sequel",
  Mongoid: "mongoid",
  Doctrine: "doctrine/orm",
  "Entity Framework": "entityframework microsoft.entityframeworkcore* npgsql.entityframeworkcore.*",
  Diesel: "diesel",
  SeaORM: "sea-orm",
};

export function find(survey: Survey): Found {
  const { paths, repo, say } = survey;
  const sources = paths.filter(languageOf);
  const languages = [...groupBy(sources, (path) => languageOf(path) ?? "")].flatMap(([language, own]) => {
    if (!LANGUAGES.includes(language) || own.length < Math.min(MANY, sources.length * SHARE)) return [];
    const [evidence] = own.slice(0, 5).flatMap((path) => {
      const file = repo.read(path);
      return (file && citeFirst(file, CODE_LINE)) ?? [];
    });
    const value = say("no rule reads this language's code", "この言語のコードを読むルールはありません");
    return evidence ? fact("uncovered", language, value, evidence) : [];
  });
  const unread = (table: Record<string, string>, en: string, ja: string) =>
    namedIn(survey, table).map(({ name, evidence }) =>
      fact("uncovered", name, say(`no rule reads its ${en}`, `${ja}を読むルールはありません`), evidence),
    );
  return {
    facts: [
      ...languages,
      ...unread(ROUTES, "routes", "ルート"),
      ...unread(PAGES, "pages", "ページ"),
      ...unread(ENTITIES, "entities", "エンティティ"),
    ],
  };
}
