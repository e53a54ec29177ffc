const EXTENSIONS = {
  TypeScript: "ts tsx mts cts",
  JavaScript: "js jsx mjs cjs",
  Vue: "vue",
  Svelte: "svelte",
  Astro: "astro",
  Python: "py",
  Go: "go",
  Rust: "rs",
  Java: "java",
  Kotlin: "kt",
  Scala: "scala",
  Ruby: "rb",
  PHP: "php",
  "C#": "cs",
  C: "c",
  "C++": "cc cpp cxx hpp",
  Swift: "swift",
  Dart: "dart",
  Elixir: "ex exs",
  Haskell: "hs",
  Clojure: "clj cljs",
  Lua: "lua",
  Shell: "sh bash",
  SQL: "sql",
  Prisma: "prisma",
  HTML: "html htm",
  CSS: "css scss sass less",
};
const LANGUAGES = new Map<string, string>(
  Object.entries(EXTENSIONS).flatMap(([name, list]) => list.split(" ").map((end) => [`.${end}`, name] as const)),
);

export function languageOf(path: string): string | undefined {
  return LANGUAGES.get(path.slice(path.lastIndexOf(".")).toLowerCase());
}

/** A page that a server fills in. Plain HTML is one only by its folder. */
export function isTemplate(path: string): boolean {
  return /\.(?:erb|haml|slim|ejs|pug|hbs|njk|twig|liquid|j2|jinja2?|jsp|cshtml|gohtml|heex|blade\.php)$|(?:^|\/)templates\/.*\.html$/i.test(
    path,
  );
}
