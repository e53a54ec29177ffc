import { describe, expect, test } from "vitest";
import { explore } from "./support.js";

const php = (files) => Object.fromEntries(Object.entries(files).map(([path, code]) => [path, `<?php\n${code}\n`]));
const routes = (files) => explore(php(files), "laravel-routes");
const list = (text) =>
  text
    .trim()
    .split(/\s*[,\n]\s*/)
    .sort();

describe("Laravel routes", () => {
  test("bootstrap/app.php gives each file its prefix, and a file that nothing loads is asked about", async () => {
    const { keys, places, questions } = await routes({
      "site/bootstrap/app.php": `return Illuminate\\Foundation\\Application::configure()->withRouting(
        web: __DIR__.'/../routes/web.php',
        api: __DIR__.'/../routes/api.php',
        apiPrefix: 'api/v2',
        health: '/up',
        then: fn () => Route::prefix(config('shop.desk.path'))->group(base_path('routes/desk.php')),
      )->create();`,
      "site/config/shop.php": "return ['desk' => ['path' => 'desk']];",
      "site/routes/web.php": "Route::view('/', 'home');\n// Route::get('old', A::class);\nrequire __DIR__.'/auth.php';",
      "site/routes/auth.php": "Route::post('login', A::class);\nrequire_once __DIR__.'/web.php';",
      "site/routes/api.php": "Route::get('posts/{post:slug}/{page?}', A::class)->name('a');",
      "site/routes/desk.php": "Route::any('ping', fn () => Route::get('never', A::class));",
      "site/routes/spare.php": "Route::get('spare', A::class);",
    });
    expect(keys("endpoint")).toEqual(
      list("GET /, POST /login, GET /up, GET /api/v2/posts/:post/:page, ALL /desk/ping"),
    );
    expect(places("GET /api/v2/posts/:post/:page")).toEqual(["site/routes/api.php:2", "site/bootstrap/app.php:5"]);
    expect(questions).toEqual([expect.stringContaining("site/routes/spare.php:2")]);
  });

  test("a provider's methods, constants and groups in both forms are followed", async () => {
    const { keys, questions } = await routes({
      "app/Providers/RouteServiceProvider.php": `namespace App\\Providers;
        use Illuminate\\Support\\Facades\\Route;
        class RouteServiceProvider extends Base {
          const API = 'rest';
          public function map() { $this->mapApi('one'); }
          protected function mapApi($name) {
            Route::group(['prefix' => self::API], function () use ($name) { require base_path("routes/$name.php"); });
          }
          protected function unused() { Route::get('unused', 'A@b'); }
        }`,
      "routes/one.php": `Route::controller(A::class)->prefix('a')->group(function () {
          Route::match(['GET', 'HEAD', 'post'], 'm', 'b');
          foreach (['x' => 1, 'y' => 2] as $word => $n) { Route::put("$word/" . $n, 'b'); }
        });
        Route::prefix('first')->delete('z', 'A@b');
        Route::fallback('A@b');
        Auth::routes(['register' => false, 'reset' => false]);`,
    });
    expect(keys("endpoint")).toEqual(
      list(`GET /rest/a/m, POST /rest/a/m, PUT /rest/a/x/1, PUT /rest/a/y/2, DELETE /first/rest/z
      GET /rest/login, POST /rest/login, POST /rest/logout`),
    );
    expect(questions).toEqual([]);
  });

  test("resources and singletons are expanded with their options", async () => {
    const { keys } = await routes({
      "routes/api.php": `Route::apiResource('blog-posts', A::class)->except('destroy', 'index');
        Route::resource('old/people.notes', A::class, ['only' => ['create', 'edit']])->shallow();
        Route::apiResources(['tags' => A::class], ['only' => ['show'], 'parameters' => ['tags' => 'name']]);
        Route::singleton('me', A::class)->destroyable()->except(['update']);`,
    });
    expect(keys("endpoint").map((key) => key.replace("/api", ""))).toEqual(
      list(`POST /blog-posts, GET /blog-posts/:blog_post, PUT /blog-posts/:blog_post, PATCH /blog-posts/:blog_post
      GET /old/people/:person/notes/create, GET /old/notes/:note/edit, GET /tags/:name, GET /me, GET /me/edit, DELETE /me`),
    );
  });

  test("a folder of route files is loaded by a loop or a helper, and Fortify is asked about", async () => {
    const { keys, questions } = await routes({
      "routes/web.php": `foreach (glob(__DIR__.'/open/*.php') as $file) { require $file; }
        Route::prefix('desk')->group(fn () => includeRouteFiles(__DIR__.'/desk/'));
        $a = [1];${" $a = [$a, $a];".repeat(60)}
        Route::fallback('A@b')->name('lost');`,
      "routes/open/a.php": "Route::get('a', 'A@b');",
      "routes/desk/deep/b.php": "Route::get('b', 'A@b');",
      "config/fortify.php": "return ['features' => []];",
    });
    expect(keys("endpoint")).toEqual(["GET /a", "GET /desk/b"]);
    expect(questions).toEqual([expect.stringContaining("added at config/fortify.php:2?")]);
  });

  test("what is known only at run time is asked, and a syntax error keeps the rest", async () => {
    const { keys, questions, repo } = await routes({
      "routes/web.php": `Route::get($path, 'A@b');
        Route::prefix(env('DESK', 'desk'))->group(function () { Route::get('a', 'A@b'); });
        Route::webhooks('hook');
        Route::get('ok', 'A@b');
        $broken = = 1;`,
    });
    expect(keys("endpoint")).toEqual(["GET /ok"]);
    expect(questions.map((question) => question.split("?")[0])).toEqual([
      "Which path is served at routes/web.php:2",
      "Under which prefix are the routes at routes/web.php:3 served",
      "Which routes are added at routes/web.php:4",
    ]);
    expect(repo.skipped).toEqual([{ path: "routes/web.php", reason: expect.stringContaining("partly read") }]);
  });
});

describe("Eloquent models", () => {
  const migration = (up) => `return new class extends Migration {
    public function up(): void { ${up} }
    public function down(): void { Schema::dropIfExists('people'); }
  };`;

  test("a model has the columns that its migrations leave, or else what is fillable", async () => {
    const { values } = await explore(
      php({
        "database/migrations/2024_01_make.php": migration(`Schema::create('people', function (Blueprint $t) {
          $t->id(); $t->string('nick', 40)->unique(); $t->text('old'); $t->enum('plan', ['free', 'paid']);
          $t->foreignIdFor(Team::class)->nullable()->constrained(); $t->softDeletes(); $t->index('plan');
        });`),
        "database/migrations/2024_02_mend.php": migration(`Schema::table('people', function (Blueprint $t) {
          $t->renameColumn('nick', 'name'); $t->dropColumn(['old']); $t->dropSoftDeletes();
        });`),
        "app/Models/Person.php": `namespace App\\Models;
          use Illuminate\\Foundation\\Auth\\User as Authenticatable;
          use App\\{Tagged, Mood};
          class Person extends Authenticatable {
            use Tagged;
            protected function casts(): array { return ['mood' => Mood::class, 'at' => 'date']; }
            public function team() { return $this->belongsTo(Team::class)->withDefault(); }
            public function size() { return $this->hasMany(Team::class)->count(); }
          }`,
        "app/Mood.php": "namespace App;\nenum Mood: int { case Calm = 1; case Busy = 2; const FIRST = 1; }",
        "app/Tagged.php":
          "namespace App;\ntrait Tagged { use Tagged; function tags() { return $this->morphToMany('App\\Tag', 'x'); } }",
        "app/BaseModel.php":
          "namespace App;\nuse Illuminate\\Database\\Eloquent\\Model;\nclass BaseModel extends Model {}",
        "app/Crew/Team.php":
          "namespace App\\Crew;\nuse App\\BaseModel as Stored;\nclass Team extends Stored { protected $fillable = ['title']; }",
        "app/Models/Role.php": "namespace App\\Models;\nclass Role extends \\Spatie\\Permission\\Models\\Role {}",
        "app/Models/Dto.php": "namespace App\\Models;\nclass Dto extends Ring {}\nclass Ring extends Dto {}",
      }),
      "eloquent-models",
    );
    expect(values("entity")).toEqual({
      Person: "id bigInteger @id, name string @unique, plan enum, team_id foreignId?",
      Role: "",
      Team: "title",
    });
    expect(values("relation")).toEqual({ "Person.tags": "many Tag", "Person.team": "at most one Team" });
    expect(values("rule")).toEqual({ "Person.name": "max length: 40", "Person.plan": "one of: free, paid" });
    expect(values("state")).toEqual({ Mood: "Calm, Busy" });
  });

  test("another framework's Model is no entity", async () => {
    const files = php({
      "app/Models/Post.php": "namespace App\\Models;\nuse CodeIgniter\\Model;\nclass Post extends Model {}",
    });
    expect((await explore(files, ["eloquent-models", "laravel-routes"])).facts).toEqual([]);
  });
});
