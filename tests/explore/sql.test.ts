import fc from "fast-check";
import { expect, it } from "vitest";
import { statementsIn } from "../../src/checks/explore/models/sql-statements.js";
import { explore } from "./support.js";

it("replays migrations in their order, and not the ones that undo them", async () => {
  const found = await explore(
    {
      "migrations/V2__start.sql": `-- CREATE TABLE remark (id int);
        CREATE TYPE cover AS ENUM ('hard', 'soft');
        CREATE TABLE public."racks" (id serial PRIMARY KEY, note text DEFAULT 'a; CREATE TABLE b (c int)');
        create table books (
          id int, title character varying(200) not null, key text, spare int,
          rack_id int REFERENCES racks (id),
          pages int CHECK (pages > 0 AND pages <= 2000), stars int CONSTRAINT few CHECK (stars < 0 OR stars > 5),
          PRIMARY KEY (id), CONSTRAINT short CHECK (length(key) <= 9));
        CREATE TABLE drafts (id int);
        CREATE FUNCTION f() RETURNS void AS $$ BEGIN NULL; CREATE TABLE inner_one (id int); END $$;`,
      "migrations/V10__change.sql": `ALTER TABLE racks RENAME TO shelves; ALTER TYPE cover ADD VALUE 'cloth' AFTER 'soft';
        ALTER TABLE ONLY books DROP COLUMN spare, ALTER COLUMN title TYPE varchar(80), DROP CONSTRAINT short,
          RENAME COLUMN key TO code, ALTER rack_id SET NOT NULL, ADD COLUMN IF NOT EXISTS isbn text UNIQUE;
        DROP TABLE IF EXISTS drafts CASCADE;\n-- +goose Down\nDROP TABLE books;`,
      "migrations/V11__change.down.sql": "DROP TABLE shelves;",
    },
    "sql-tables",
  );
  expect(found.values("entity")).toEqual({
    books: "id int @id, title varchar, rack_id int, pages int?, stars int?, code text?, isbn text? @unique",
    shelves: "id serial @id, note text?",
  });
  expect(found.values("relation")).toEqual({ "books.rack_id": "one shelves" });
  expect(found.values("rule")).toEqual({ "books.pages": "min: 1; max: 2000", "books.title": "max length: 80" });
  expect(found.values("state")).toEqual({ cover: "hard, soft, cloth" });
});

it("reads the dialects of MySQL and SQL Server, and a table that is never closed", async () => {
  const found = await explore(
    {
      "a.sql":
        "CREATE TABLE `loans` (`id` int NOT NULL COMMENT 'it\\'s', state ENUM('out','back'), KEY by_id (`id`));\r\nCREATE TABLE open_one (id int",
      "b.sql":
        "CREATE TABLE [dbo].[Fines] ([Id] int NOT NULL)\nGO\nALTER TABLE [Fines] ADD FOREIGN KEY ([Id]) REFERENCES loans (id)",
    },
    "sql-tables",
  );
  expect(found.values("entity")).toEqual({ Fines: "Id int", loans: "id int, state enum?", open_one: "id int?" });
  expect(found.values("relation")).toEqual({ "Fines.Id": "one loans" });
  expect(found.values("rule")).toEqual({ "loans.state": "one of: out, back" });
});

it("lists no table where an ORM declares the models, but does for a service of its own", async () => {
  const table = (name) => `CREATE TABLE ${name} (id int);`;
  const found = await explore(
    {
      "schema/package.json": "{}",
      "schema/schema.prisma": "model Book {\n id Int @id\n}",
      "api/package.json": "{}",
      "api/migrations/1.sql": table("book"),
      "db/init.sql": table("books"),
      "meter/go.mod": "module meter",
      "meter/schema.sql": table("readings"),
    },
    "sql-tables",
  );
  expect(found.keys("entity")).toEqual(["readings"]);
});

it("places every token inside the text, whatever the text is", () => {
  const pieces = fc.constantFrom(
    "'",
    '"',
    "`",
    "$$",
    "AS ",
    "/*",
    "*/",
    "--",
    "\n",
    "(",
    ")",
    ";",
    "\\",
    "[a",
    "DROP TABLE ",
  );
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const text = parts.join("");
      for (const token of statementsIn(text).flat())
        expect(text.slice(token.offset, token.offset + token.text.length + 2)).toContain(token.text);
    }),
    { seed: 8 },
  );
});

it("replays the SQL in a migration's strings, and not its way down", async () => {
  const found = await explore(
    {
      "db/migrations/001_start.ts": [
        "export const start = {",
        "  down: (db) => db.exec('DROP TABLE loans'),",
        "  up: (db) => {",
        '    // db.exec("CREATE TABLE remark (id int)")',
        "    db.exec(`",
        "      -- Who has which book",
        "      CREATE TABLE loans (id int PRIMARY KEY, note varchar(40))`);",
        "    db.exec('CREATE TABLE drafts (id int)');",
        "  },",
        "};",
      ].join("\n"),
      "db/migrations/002_due.py": [
        "def upgrade(db):",
        '    db.run("""ALTER TABLE loans ADD COLUMN due date""")',
        '    db.run("DROP TABLE drafts")',
        "def downgrade(db):",
        '    db.run("ALTER TABLE loans DROP COLUMN due")',
      ].join("\n"),
    },
    "sql-tables",
  );
  expect(found.values("entity")).toEqual({ loans: "id int @id, note varchar?, due date?" });
});

it("takes no table from a name that code fills in, and drops none for a reset", async () => {
  const store = [
    'conn.Exec("CREATE TABLE IF NOT EXISTS shelves (id int)")',
    'conn.Exec(fmt.Sprintf("CREATE TABLE %s (id int)", name))',
    'conn.Exec("DROP TABLE shelves")',
  ].join("\n");
  expect((await explore({ "store.go": store }, "sql-tables")).values("entity")).toEqual({ shelves: "id int?" });
});

it("leaves the SQL in code alone where a script holds the schema", async () => {
  const files = { "schema.sql": "CREATE TABLE books (id int)", "job.js": 'run("CREATE TABLE scratch (id int)")' };
  expect((await explore(files, "sql-tables")).values("entity")).toEqual({ books: "id int?" });
});

it.each([
  String.raw`run("CREATE TABLE posts (id int,\n title text)")`,
  String.raw`run("CREATE TABLE \"posts\" (id int, title text)")`,
  String.raw`run('CREATE TABLE posts (id int DEFAULT \'1\', title text)')`,
  'const keys = {\n  up: 38,\n  down: 40,\n};\nrun("CREATE TABLE posts (id int, title text)")',
])("reads the whole table in %s", async (code) => {
  expect((await explore({ "db.js": code }, "sql-tables")).values("entity")).toEqual({ posts: "id int?, title text?" });
});

it("knows a migration's way down by a longer name, too", async () => {
  const code =
    'func upPosts(tx) {\n tx.Exec("CREATE TABLE posts (id int)")\n}\nfunc downPosts(tx) {\n tx.Exec("DROP TABLE posts")\n}';
  expect((await explore({ "migrations/1.go": code }, "sql-tables")).keys("entity")).toEqual(["posts"]);
});
