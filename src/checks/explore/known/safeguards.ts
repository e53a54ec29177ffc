import type { Purpose } from "../known.js";

/** What the nfr explorer looks for, and the packages, files and code that show it. */

export interface Safeguard {
  readonly name: string;
  readonly kind: string;
  /** What was looked for, in English and Japanese. */
  readonly sought: readonly [en: string, ja: string];
  readonly packages: readonly Purpose[];
  /** A framework's or a language's own means: its name, the files that may use it, and the words that do. */
  readonly builtIns: readonly (readonly [name: string, path: RegExp, words: RegExp])[];
  /** Words that prove nothing, but forbid saying that it is absent. */
  readonly hint: RegExp;
}

const [JS, PY, GO, JVM, RB, PHP, CS] = [
  /\.[cm]?[jt]sx?$/,
  /\.py$/,
  /\.go$/,
  /\.(?:java|kt)$/,
  /\.rb$/,
  /\.php$/,
  /\.cs$/,
];

export const SAFEGUARDS: readonly Safeguard[] = [
  {
    name: "authentication",
    kind: "auth",
    sought: [
      "a package or framework feature for signing in, sessions or tokens, or code that names them",
      "ログイン、セッション、トークンを扱うパッケージ、フレームワークの機能、コード",
    ],
    packages: [
      [
        "authentication",
        "認証",
        `next-auth @auth/* better-auth lucia passport passport-* @nestjs/passport @clerk/* @auth0/* @supabase/auth-* openid-client
        @azure/msal-* keycloak* express-basic-auth @fastify/auth @fastify/basic-auth supertokens-* devise sorcery clearance
        omniauth* doorkeeper rodauth* django-allauth dj-rest-auth djoser django-oauth-toolkit flask-login flask-security*
        flask-httpauth fastapi-users authlib laravel/sanctum laravel/passport laravel/fortify laravel/breeze laravel/jetstream
        laravel/socialite symfony/security-bundle spring-boot-starter-security spring-boot-starter-oauth2-* spring-security-*
        shiro-* sa-token-* quarkus-oidc ktor-server-auth* golang.org/x/oauth2 github.com/coreos/go-oidc github.com/markbates/goth
        microsoft.aspnetcore.authentication.* microsoft.aspnetcore.identity* microsoft.identity.web openiddict* axum-login`,
      ],
      [
        "JSON Web Tokens",
        "JWT",
        `jsonwebtoken jose express-jwt koa-jwt @nestjs/jwt @fastify/jwt pyjwt python-jose flask-jwt-extended jwt jjwt* java-jwt
        djangorestframework-simplejwt github.com/golang-jwt/* github.com/dgrijalva/jwt-go github.com/appleboy/gin-jwt
        tymon/jwt-auth firebase/php-jwt system.identitymodel.tokens.jwt`,
      ],
      [
        "sessions",
        "セッション",
        `express-session cookie-session iron-session @fastify/session @fastify/secure-session flask-session spring-session-*
        github.com/gorilla/sessions github.com/gin-contrib/sessions tower-sessions`,
      ],
      [
        "authorisation",
        "認可",
        "@casl/ability casbin github.com/casbin/casbin pundit cancancan django-guardian spatie/laravel-permission",
      ],
    ],
    builtIns: [
      ["Django auth", PY, /django\.contrib\.auth\b/],
      ["Django REST framework auth", PY, /rest_framework\.authentication|\bIsAuthenticated\b/],
      ["FastAPI security", PY, /\bfastapi\.security\b/],
      ["has_secure_password", RB, /\bhas_secure_password\b/],
      ["Rails HTTP authentication", RB, /\bhttp_basic_authenticate_with|\bauthenticate_(?:or_request_)?with_http_\w+/],
      ["Laravel auth", PHP, /middleware\(\[?["']auth\b|\bAuth::(?:attempt|routes|login)\b/],
      ["Hono auth", JS, /hono\/(?:jwt|basic-auth|bearer-auth)/],
      ["Supabase Auth", JS, /\.auth\.signInWith(?:Password|OAuth|Otp)\b/],
      ["Firebase Auth", JS, /firebase(?:-admin)?\/auth\b/],
      ["Gin BasicAuth", GO, /\bgin\.BasicAuth\b/],
      ["ASP.NET authentication", CS, /\b(?:Add|Use)Authentication\b/],
    ],
    hint: /authenticat|authoriz|(?<![a-z])(?:o?auth(?!or)|log_?in(?!fo\b|[gt])|sign_?in(?!g)|jwt|bearer\b|x-api-key)|(?:require|with|check|use|verify|is)_?auth|(?:verify|check|compare)_?(?:token|password)|password_verify|logged_?in/i,
  },
  {
    name: "rate limits",
    kind: "security",
    sought: [
      "a rate-limiting package, a framework's throttle, or code or proxy settings that name one",
      "レート制限のパッケージ、フレームワークのスロットル機能、コードやプロキシの設定",
    ],
    packages: [
      [
        "rate limiting",
        "レート制限",
        `express-rate-limit express-slow-down express-brute rate-limiter-flexible @upstash/ratelimit @nestjs/throttler
        @fastify/rate-limit fastify-rate-limit hono-rate-limiter koa-ratelimit slowapi fastapi-limiter flask-limiter
        django-ratelimit django-axes rack-attack bucket4j* resilience4j-ratelimiter symfony/rate-limiter aspnetcoreratelimit
        github.com/ulule/limiter github.com/didip/tollbooth github.com/go-chi/httprate governor tower_governor actix-governor`,
      ],
    ],
    builtIns: [
      ["Django REST framework throttling", PY, /DEFAULT_THROTTLE_\w+|\bthrottle_classes\b/],
      ["Rails rate_limit", RB, /\brate_limit to:/],
      ["Laravel throttle", PHP, /["']throttle:|\bRateLimiter::\w+|\bthrottleApi\b/],
      ["x/time/rate", GO, /golang\.org\/x\/time\/rate/],
      ["ASP.NET rate limiter", CS, /\b(?:Add|Use)RateLimiter\b/],
      ["nginx limit_req", /\.conf(?:\.template)?$/, /\blimit_req\b/],
    ],
    hint: /rate[_ -]?limit|(?<!event)throttl|(?<!de)limiter|too[_ ]?many[_ ]?requests|token_?bucket|(?:status|code)\W{1,4}429\b/i,
  },
  {
    name: "caching",
    kind: "performance",
    sought: [
      "a caching package, a framework's cache, or code that names one",
      "キャッシュのパッケージ、フレームワークのキャッシュ機能、コード",
    ],
    packages: [
      [
        "caching",
        "キャッシュ",
        `lru-cache node-cache cache-manager @nestjs/cache-manager apicache keyv memory-cache @fastify/caching memcached memjs
        cachetools aiocache diskcache flask-caching django-redis fastapi-cache* pymemcache dalli solid_cache caffeine ehcache
        spring-boot-starter-cache symfony/cache github.com/patrickmn/go-cache github.com/dgraph-io/ristretto moka cached
        github.com/hashicorp/golang-lru microsoft.extensions.caching.*`,
      ],
    ],
    builtIns: [
      ["Django cache", PY, /django\.core\.cache|\bcache_page\b/],
      ["functools cache", PY, /@(?:functools\.)?(?:lru_)?cache\b/],
      ["Rails cache", RB, /\bRails\.cache\b|\bconfig\.cache_store = :(?!null)/],
      ["Laravel cache", PHP, /\bCache::\w+/],
      ["Spring cache", JVM, /@(?:Cacheable|EnableCaching)\b/],
      ["Next.js cache", JS, /\bunstable_cache\b|export const revalidate\b|["']use cache["']/],
      ["ASP.NET cache", CS, /\bAdd(?:MemoryCache|OutputCache|ResponseCaching)\b/],
    ],
    hint: /(?<!no-|\.|-)cach(?:e|ing)(?!__|-dir)|\.cache[.(]|memoi[zs]e|redis\b|react-query|\buseSWR\b|\bstaleTime\b/i,
  },
  {
    name: "logging",
    kind: "observability",
    sought: [
      "a logging package, a framework's logger, or a logger in the code; printing to the console does not count",
      "ログ出力のパッケージ、フレームワークのロガー、コード内のロガー（コンソールへの出力は除く）",
    ],
    packages: [
      [
        "logging",
        "ログ出力",
        `winston pino pino-http nestjs-pino hono-pino bunyan morgan log4js loglevel consola tslog electron-log koa-logger loguru
        structlog python-json-logger go.uber.org/zap github.com/sirupsen/logrus github.com/rs/zerolog monolog/monolog
        symfony/monolog-bundle lograge semantic_logger logback-classic log4j* slf4j-api serilog* nlog* tracing env_logger log`,
      ],
      [
        "built-in logging",
        "組み込みのログ出力",
        "rails laravel/framework spring-boot-starter-web* microsoft.net.sdk.web",
      ],
    ],
    builtIns: [
      ["Python logging", PY, /\blogging\.(?:getLogger|basicConfig|config|info|error)\b|^LOGGING\b/m],
      ["Go log", GO, /"log(?:\/slog)?"/],
      ["Gin logger", GO, /\bgin\.(?:Default|Logger)\(/],
      ["Java logging", JVM, /\bLogger(?:Factory)?\.getLogger\b|@Slf4j\b/],
      ["NestJS logger", /\.(?:service|controller|filter|interceptor|middleware)\.ts$/, /\bnew Logger\(\w+\.name\)/],
      ["Fastify logger", JS, /\b[fF]astify\(\{ ?logger\b(?!: false)/],
      ["Hono logger", JS, /hono\/logger/],
    ],
    hint: /(?<![bv])logger|(?<![bv])logging(?! ?(?:in|out))|\blog\.(?:info|warn|error|debug|[dewi]\()|\blog_?(?:level|error|info\b|event)|\berror_log\b|\bos_log\b/i,
  },
  {
    name: "monitoring",
    kind: "observability",
    sought: [
      "a package for error tracking, metrics or tracing, or a health check",
      "エラー追跡、メトリクス、トレースのパッケージ、またはヘルスチェック",
    ],
    packages: [
      [
        "error tracking",
        "エラー追跡",
        `@sentry/* sentry sentry-* sentry/* sentry.* raven github.com/getsentry/sentry-go @bugsnag/* bugsnag* rollbar honeybadger
        airbrake appsignal firebase-crashlytics*`,
      ],
      [
        "metrics or tracing",
        "メトリクスまたはトレース",
        `@opentelemetry/api @opentelemetry/sdk-node @vercel/otel opentelemetry opentelemetry-sdk opentelemetry-api
        opentelemetry.extensions.hosting go.opentelemetry.io/otel prom-client prometheus* django-prometheus express-status-monitor
        github.com/prometheus/client_golang micrometer-* dd-trace ddtrace datadog @datadog/* newrelic newrelic_rpm elastic-apm*
        applicationinsights microsoft.applicationinsights* spring-boot-starter-actuator laravel/telescope laravel/pulse logfire
        skylight scout_apm @vercel/speed-insights`,
      ],
      [
        "health checks",
        "ヘルスチェック",
        "@nestjs/terminus @godaddy/terminus django-health-check aspnetcore.healthchecks.*",
      ],
    ],
    builtIns: [
      [
        "health check",
        /\.(?:[cm]?[jt]s|py|go|java|kt|rb|php|cs|rs)$/,
        /["'][\w/]{0,30}\/health(?:z|[-_]?check)?\/?["']|\bAddHealthChecks\b|\bhealth: '\/up'/,
      ],
      ["container health check", /Dockerfile[^/]*$/, /^HEALTHCHECK\b/m],
    ],
    hint: /health[_ -]?(?:check|controller|route)|[/"']healthz?["'/]|\/metrics\b|prometheus|grafana|telemetry|\bsentry|datadog|new_?relic|cloudwatch|statsd|(?:liveness|readiness)Probe|crashlytics|monitoring/i,
  },
];

const TESTING: Purpose = [
  "testing",
  "テスト",
  `jest vitest mocha ava jasmine karma supertest cypress @playwright/test pytest tox rspec rspec-rails minitest capybara
  phpunit/phpunit pestphp/pest junit junit-jupiter* testng spring-boot-starter-test github.com/stretchr/testify
  github.com/onsi/ginkgo xunit nunit mstest*`,
];

/** Worth listing, though their absence is not reported. */
export const OTHERS: Record<string, Purpose[]> = {
  security: [
    [
      "password hashing",
      "パスワードのハッシュ化",
      "bcrypt bcryptjs @node-rs/bcrypt @node-rs/argon2 argon2 argon2-cffi passlib pwdlib flask-bcrypt bcrypt.net-next",
    ],
    [
      "security headers",
      "セキュリティヘッダー",
      "helmet @fastify/helmet koa-helmet lusca django-csp flask-talisman secure_headers",
    ],
    [
      "CORS",
      "CORS",
      "cors @fastify/cors @koa/cors django-cors-headers flask-cors rack-cors github.com/gin-contrib/cors github.com/rs/cors",
    ],
    [
      "CSRF protection",
      "CSRF 対策",
      "csurf csrf-csrf csrf-sync @fastify/csrf-protection flask-wtf github.com/gorilla/csrf",
    ],
    [
      "data validation",
      "データの検証",
      `zod joi yup valibot celebrate express-validator class-validator pydantic marshmallow spring-boot-starter-validation
      github.com/go-playground/validator dry-validation fluentvalidation*`,
    ],
    ["sanitising", "サニタイズ", "dompurify sanitize-html xss xss-clean express-mongo-sanitize bleach"],
  ],
  performance: [["response compression", "レスポンスの圧縮", "compression @fastify/compress flask-compress"]],
  observability: [["analytics", "アクセス解析", "@vercel/analytics posthog posthog-js posthog-node mixpanel"]],
  operations: [
    TESTING,
    ["linting", "静的解析", "eslint @biomejs/biome oxlint ruff flake8 pylint rubocop phpstan/phpstan laravel/pint"],
    ["process management", "プロセス管理", "pm2"],
  ],
};
