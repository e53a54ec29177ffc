import { describe, expect, test } from "vitest";
import { plural, singular } from "../../src/checks/explore/conventions/inflect.js";
import { explore } from "./support.js";

const draw = (body) => `Rails.application.routes.draw do\n${body}\nend\n`;
const routes = (body, files = {}) => explore({ "config/routes.rb": draw(body), ...files }, "rails-routes");
const list = (text) =>
  text
    .trim()
    .split(/\s*[,\n]\s*/)
    .sort();

describe("Rails routes", () => {
  test("resources are expanded under every prefix, each of which is cited", async () => {
    const { keys, places, questions } = await routes(`namespace :api do
      scope "v1", module: :one do
        resources :categories, param: :slug, except: %i[new edit destroy] do
          resource :cover, only: [:show, :create], path: "art" do
            post :crop
          end
          get :stats
          get :show, on: :collection
          member { post :pin, :hide }
        end
      end
    end
    # get "commented"`);
    expect(
      keys("endpoint")
        .map((key) => key.replace("/api/v1/categories", "~"))
        .sort(),
    ).toEqual(
      list(`GET ~, POST ~, GET ~/:slug, PATCH ~/:slug, PUT ~/:slug, POST ~/:slug/pin, POST ~/:slug/hide
      GET ~/:category_slug/stats, GET ~/:category_slug/art, POST ~/:category_slug/art, POST ~/:category_slug/art/crop`),
    );
    expect(places("POST /api/v1/categories/:slug/pin")).toEqual([10, 4, 3, 2].map((n) => `config/routes.rb:${n}`));
    expect(questions).toEqual([]);
  });

  test("shallow members keep their namespaces and lose their parents", async () => {
    const { keys } = await routes(`concern(:noted) { resources :notes, only: %i[index show] }
      namespace :desk do
        resources :people, only: [], shallow: true, concerns: :noted do
          namespace(:old) { resources :cards, only: :show }
        end
      end`);
    expect(keys("endpoint")).toEqual(
      list("GET /desk/people/:person_id/notes, GET /desk/notes/:id, GET /desk/old/cards/:id"),
    );
  });

  test("single routes are read in every form, with loops, helpers and drawn files", async () => {
    const { keys, questions } = await routes(
      `root "a#b"
      get "up" => "a#b", as: :up
      match "in", :to => "a#b", :via => [:get, :post]
      match "/hook" => "a#b", via: :all
      get "log(/:year)(.:format)", to: "a#b"
      scope("(:locale)") { get "files/*path", to: "a#b" }
      PAGES = %w[faq terms].freeze
      PAGES.each { |page| get "help/#{page}", to: "a#b" }
      def feed(name) = get("#{name}/feed", to: "a#b")
      feed :news
      with_options(only: :index) { |it| it.resources :tags }
      constraints(->(request) { request.local? }) { scope(path: "ops") { draw :ops } } if enabled?(:ops)`,
      { "config/routes/ops.rb": 'delete "cache", to: "a#b"\ndraw :ops\n' },
    );
    expect(keys("endpoint")).toEqual(
      list(`GET /, GET /up, GET /in, POST /in, ALL /hook, GET /log, GET /log/:year, GET /files/:path
      GET /help/faq, GET /help/terms, GET /news/feed, GET /tags, DELETE /ops/cache`),
    );
    expect(questions).toEqual([]);
  });

  test("an API app has no forms, and Rails 3 no PATCH", async () => {
    const { keys } = await routes("resource :cart", {
      "config/application.rb": "class Application < Rails::Application\n  config.api_only = true\nend\n",
      Gemfile: "gem 'rails', '3.2.22'\n",
    });
    expect(keys("endpoint")).toEqual(list("GET /cart, POST /cart, PUT /cart, DELETE /cart"));
  });

  test("Devise gives the routes of the model's modules, and the project's engine those under its mount", async () => {
    const { keys, questions } = await routes(
      `devise_for :staff_members, path: "auth", path_names: { sign_in: "login" }, skip: :registrations
      mount Shop::Engine => "/shop"`,
      {
        "app/models/staff_member.rb":
          "class StaffMember < ApplicationRecord\n  devise :database_authenticatable, :registerable\nend\n",
        "engines/shop/config/routes.rb": "Shop::Engine.routes.draw do\n  resources :carts, only: :index\nend\n",
      },
    );
    expect(keys("endpoint")).toEqual(list("GET /auth/login, POST /auth/login, DELETE /auth/sign_out, GET /shop/carts"));
    expect(questions).toEqual([]);
  });

  test("what is known only at run time is asked, and a syntax error keeps the rest", async () => {
    const { keys, questions, repo } = await routes(`get Settings.ping, to: "a#b"
      scope(ENV["BASE"]) { get "a", to: "a#b" }
      mount Sidekiq::Web, at: "/jobs"
      use_doorkeeper unless Rails.env.test?
      devise_for :admins, ActiveAdmin::Devise.config
      get "ok", to: "a#b"
      1 +* ]`);
    expect(keys("endpoint")).toEqual(["GET /ok"]);
    expect(questions.map((question) => question.split("?")[0])).toEqual([
      "Which path is served at config/routes.rb:2",
      "Under which prefix are the routes at config/routes.rb:3 served",
      "Which routes are added at config/routes.rb:4, 5, 6",
    ]);
    expect(repo.skipped).toEqual([{ path: "config/routes.rb", reason: expect.stringContaining("partly read") }]);
  });

  test("a route block that cannot be made out is asked about", async () => {
    const text = "Rails.application.routes.draw\u00a0do\n  root\u00a0:home\n";
    const { questions } = await explore({ "config/routes.rb": text }, "rails-routes");
    expect(questions).toEqual([expect.stringContaining("config/routes.rb:1?")]);
  });

  test("helpers that multiply without end are cut short with a question", async () => {
    const helpers = Array.from({ length: 30 }, (_, n) => `def h${n}() = (h${n + 1}; h${n + 1})`);
    const { keys, questions } = await routes(`root "a#b"\n${helpers.join("\n")}\nh0`);
    expect(keys("endpoint")).toEqual(["GET /"]);
    expect(questions).toEqual([expect.stringContaining("too large")]);
  });
});

describe("ActiveRecord models", () => {
  test("a model has its table's columns, its associations, validations and enums", async () => {
    const { values } = await explore(
      {
        "db/schema.rb": `ActiveRecord::Schema[7.1].define(version: 1) do
          create_table "people", id: :uuid do |t|
            t.string "name", limit: 80, null: false
            t.string "code", limit: 8
            t.integer "age"
            t.index ["code"], unique: true
          end
          create_table "billing_invoices" do |t|
            t.bigint "payer_id"
          end
        end`,
        "app/models/application_record.rb":
          "class ApplicationRecord < ActiveRecord::Base\n  primary_abstract_class\nend",
        "app/models/audited.rb": "class Audited < ApplicationRecord\n  self.abstract_class = true\nend",
        "app/models/admin.rb": "class Admin < Person; end",
        "app/models/form.rb": "class Form < Loop; end\nclass Loop < Form; end",
        "app/models/concerns/billed.rb": `module Billed
          include Billed
          included { has_many :invoices, class_name: "Billing::Invoice" }
        end`,
        "app/models/person.rb": `class Person < Audited
          include Billed
          LONGEST = 50
          validates :name, presence: true, length: { in: 2..LONGEST }
          validates :age, numericality: { only_integer: true, greater_than: 17 }
          validates :age, presence: true, if: :adult?
          validates_length_of :password, :minimum => 12
          enum :role, { guest: 0, owner: 1 }, prefix: true
          enum mood: %i[calm busy], _suffix: true
        end`,
        "app/models/billing/invoice.rb": `module Billing
          class Invoice < ApplicationRecord
            belongs_to :payer, class_name: "Person", optional: true
            belongs_to :subject, polymorphic: true
          end
        end`,
      },
      "activerecord-models",
    );
    const person = "id uuid @id, name string, code string? @unique, age integer?";
    expect(values("entity")).toEqual({
      Admin: person,
      Person: person,
      "Billing::Invoice": "id integer @id, payer_id bigint?",
    });
    expect(values("relation")).toEqual({
      "Billing::Invoice.payer": "at most one Person",
      "Person.invoices": "many Billing::Invoice",
    });
    expect(values("rule")).toEqual({
      "Person.name": "required: true; min length: 2; max length: 50",
      "Person.code": "max length: 8",
      "Person.age": "min: 18",
      "Person.password": "min length: 12",
    });
    expect(values("state")).toEqual({ "Person.role": "guest, owner", "Person.mood": "calm, busy" });
  });

  test("without a schema, migrations are replayed in order and never rolled back", async () => {
    const { values } = await explore(
      {
        "app/models/ip_rule.rb": "class IPRule < ActiveRecord::Base; end",
        "app/models/pool.rb": "class Pool < ActiveRecord::Base\n  has_many :ip_rules\nend",
        "db/migrate/1_make.rb": `class Make < ActiveRecord::Migration
          class Scratch < ActiveRecord::Base; end
          def self.up
            create_table(:filters) { |t| t.string :mask, :note; t.references :pool, null: false }
          end
          def self.down
            drop_table :filters
          end
        end`,
        "db/migrate/2_mend.rb": `class Mend < ActiveRecord::Migration[7.0]
          def change
            rename_table :filters, :ip_rules
            rename_column :ip_rules, :mask, :range
            remove_column :ip_rules, :note, :string
            add_column :ip_rules, :hits, :integer, null: false
          end
        end`,
      },
      "activerecord-models",
    );
    expect(values("entity")).toEqual({
      IPRule: "id integer @id, range string?, pool_id integer, hits integer",
      Pool: "",
    });
    expect(values("relation")).toEqual({ "Pool.ip_rules": "many IPRule" });
  });
});

test("singulars and plurals lead to each other", () => {
  const pairs = `post/posts category/categories day/days address/addresses status/statuses sales_person/sales_people
    box/boxes batch/batches shelf/shelves archive/archives movie/movies news/news quiz/quizzes analysis/analyses
    response/responses price/prices bus/buses menu/menus slice/slices game_datum/game_data`;
  for (const [one, many] of pairs.split(/\s+/).map((pair) => pair.split("/"))) {
    expect([singular(many), plural(one), singular(one)]).toEqual([one, many, one]);
  }
});
