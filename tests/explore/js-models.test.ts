import { expect, it } from "vitest";
import { explore } from "./support.js";

it("gives the length of a Prisma string as a rule", async () => {
  const schema = "model Book {\n id Int @id\n title String @db.VarChar(80)\n tags String[]\n}";
  const found = await explore({ "a.prisma": schema }, "prisma-models");
  expect(found.values("entity")).toEqual({ Book: "id Int @id, title String, tags String[]" });
  expect(found.values("rule")).toEqual({ "Book.title": "max length: 80" });
});

it("reads TypeORM's entities with inherited columns, relations and validators", async () => {
  const found = await explore(
    {
      "base.ts": "export abstract class Base { @PrimaryGeneratedColumn() id: number; }\nexport const MAX = 40;",
      "book.ts": `import { Entity } from "typeorm";
        import { Base, MAX } from "./base";
        enum Cover { Hard = "hard", Soft = "soft" }
        @Entity("books") export class Book extends Base {
          @Column({ length: 200, unique: true })
          @Length(2, MAX) title: string;
          @Column({ type: "enum", enum: Cover, nullable: true }) cover: Cover;
          @ManyToOne(() => Shelf, (shelf) => shelf.books, { nullable: false }) @JoinColumn() shelf: Shelf;
          draft: string;
        }
        export class BookDto { @MaxLength(3) title: string; }
        new EntitySchema({ name: "Shelf", columns: { id: { type: "int", primary: true } },
          relations: { books: { type: "one-to-many", target: "Book" } } });
        @Entity() class Loop extends Loop {}
        function ( {`,
    },
    "typeorm-models",
  );
  expect(found.values("entity")).toEqual({
    Book: "id number @id, title string @unique, cover enum?",
    Loop: "",
    Shelf: "id int @id",
  });
  expect(found.values("relation")).toEqual({ "Book.shelf": "one Shelf", "Shelf.books": "many Book" });
  expect(found.values("rule")).toEqual({
    "Book.cover": "one of: hard, soft",
    "Book.title": "min length: 2; max length: 40",
  });
  expect(found.places("Book.title")).toEqual(["book.ts:6"]);
});

it("reads Drizzle's tables by their exported names, with shared columns and relations", async () => {
  const found = await explore(
    {
      "shared.ts": `import { pgTableCreator } from "drizzle-orm/pg-core";
        export const table = pgTableCreator((name) => "app_" + name);
        export const key = { id: serial("id").primaryKey() };`,
      "schema.ts": `import { pgTable as define } from "drizzle-orm/pg-core";
        import { key, table } from "./shared";
        export const cover = pgEnum("cover", ["hard", "soft"]);
        export const bookShelves = define("book_shelves", { ...key, name: varchar("name", { length: 30 }) }).enableRLS();
        export const books = table("book", (t) => ({
          name: t.varchar({ length: 80 }).notNull().unique(),
          shelfId: t.integer().notNull().references(() => bookShelves.id),
          sequelId: t.integer(), spareId: t.integer().references(() => bookShelves.id),
        }), (self) => [foreignKey({ columns: [self.sequelId], foreignColumns: [self.id] })]);
        export const links = relations(books, ({ one }) => ({ shelf: one(bookShelves, { fields: [books.shelfId] }) }));
        export const back = relations(bookShelves, ({ many }) => ({ books: many(books) }));`,
    },
    "drizzle-models",
  );
  expect(found.values("entity")).toEqual({
    bookShelves: "id serial @id, name varchar?",
    books: "name varchar @unique, shelfId integer, sequelId integer?, spareId integer?",
  });
  expect(found.values("relation")).toEqual({
    "bookShelves.books": "many books",
    "books.sequelId": "at most one books",
    "books.spareId": "at most one bookShelves",
    "books.shelf": "one bookShelves",
  });
  expect(found.values("state")).toEqual({ cover: "hard, soft" });
  expect([found.places("bookShelves.name"), found.places("books.name")]).toEqual([["schema.ts:4"], ["schema.ts:6"]]);
});

it("reads Mongoose's models, and takes neither a sub-schema nor a look-up for one", async () => {
  const found = await explore(
    {
      "book.js": `const mongoose = require("mongoose");
        const note = new mongoose.Schema({ by: { type: ObjectId, ref: "Reader" }, stars: { type: Number, max: 5 } });
        const schema = new mongoose.Schema({
          title: { type: String, required: [true, "Name it"], unique: true,
            maxLength: [80, "Too long"] },
          type: { type: String, enum: ["hard", "soft"], default: "soft" },
          shelves: [{ type: mongoose.Schema.Types.ObjectId, ref: "Shelf" }],
          notes: [note],
        }, { timestamps: true });
        module.exports = mongoose.models.Book || mongoose.model("Book", schema);
        mongoose.model("Reader");`,
    },
    "mongoose-models",
  );
  expect(found.values("entity")).toEqual({
    Book: "title String @unique, type String, shelves ObjectId[], notes Object[], notes.stars Number?, createdAt Date, updatedAt Date",
  });
  expect(found.values("relation")).toEqual({ "Book.notes.by": "many Reader", "Book.shelves": "many Shelf" });
  expect(found.values("rule")).toEqual({
    "Book.notes.stars": "max: 5",
    "Book.title": "max length: 80",
    "Book.type": "one of: hard, soft",
  });
  expect(found.places("Book.title")).toEqual(["book.js:5"]);
});

it("reads the schema classes that a Nest module registers, embedded or not", async () => {
  const found = await explore(
    {
      "schemas.ts": `import { Schema } from "@nestjs/mongoose";
        @Schema() export class Size { @Prop() width: number; }
        @Schema() export class Cover { @Prop({ required: true, minlength: 2 }) url: string; }
        @Schema() export class Book { @Prop() size: Size; @Prop() cover: Cover; @Prop({ type: ObjectId, ref: Book.name }) sequel: Book; }
        export const SizeSchema = SchemaFactory.createForClass(Size);
        export const BookSchema = SchemaFactory.createForClass(Book);`,
      "module.ts": `import { MongooseModule } from "@nestjs/mongoose";
        import { Book, BookSchema, Cover } from "./schemas";
        @Module({ imports: [MongooseModule.forFeature([{ name: Book.name, schema: BookSchema }]),
          MongooseModule.forFeatureAsync([{ name: Cover.name, useFactory: make }])] }) export class Books {}`,
    },
    "mongoose-models",
  );
  expect(found.values("entity")).toEqual({ Book: "size Size?, cover Cover?, sequel ObjectId?", Cover: "url string" });
  expect(found.values("relation")).toEqual({ "Book.sequel": "at most one Book" });
});
