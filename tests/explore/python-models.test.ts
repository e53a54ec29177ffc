import { expect, test } from "vitest";
import { explore } from "./support.js";

test("SQLAlchemy's mapped classes are entities with their mixins' columns; bases and migrations are not", async () => {
  const { values, places } = await explore(
    {
      "app/db.py": `from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
class Base(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)
class Stamped:
    made: Mapped[datetime | None]
class Owned(Base):
    __abstract__ = True`,
      "app/models.py": `import enum, sqlalchemy as sa
from app.db import *
MAX_NAME = 40
class Size(str, enum.Enum):
    SMALL = "s"
    LARGE = "l"
class Shop(Stamped, Owned):
    __tablename__ = "shops"
    name: Mapped[str] = mapped_column(sa.String(MAX_NAME), unique=True)
    size: Mapped[Size]
    items: Mapped[list["Item"]] = relationship()
class Item(Base):
    __tablename__ = "items"
    shop_id = sa.Column(sa.Integer, sa.ForeignKey("shops.id"), nullable=False)
    shop = relationship("Shop")`,
      "migrations/one.py": `from app.db import Base\nclass Old(Base):\n    __tablename__ = "old"`,
    },
    "sqlalchemy-models",
  );
  expect(values("entity")).toEqual({
    Item: "id int @id, shop_id Integer",
    Shop: "id int @id, made datetime?, name String @unique, size Size",
  });
  expect(values("relation")).toEqual({ "Item.shop": "one Shop", "Shop.items": "many Item" });
  expect(values("rule")).toEqual({ "Shop.name": "max length: 40" });
  expect(values("state")).toEqual({ Size: "s, l" });
  expect(places("Shop")).toEqual(["app/models.py:7"]);
});

test("Flask-SQLAlchemy's models need no table name, and a bare foreign key is a relation", async () => {
  const { values } = await explore(
    {
      "ext.py": "from flask_sqlalchemy import SQLAlchemy\ndb = SQLAlchemy()",
      "models.py": `from ext import db
class BlogPost(db.Model):
    id = db.Column(db.Integer, primary_key=True)
class Reply(db.Model):
    post_id = db.Column(db.ForeignKey("blog_post.id"))`,
    },
    "sqlalchemy-models",
  );
  expect(Object.keys(values("entity"))).toEqual(["BlogPost", "Reply"]);
  expect(values("relation")).toEqual({ "Reply.post_id": "at most one BlogPost" });
});

test("tables are the entities of a project that maps no classes", async () => {
  const source = `from sqlalchemy import *\nnotes = Table("notes", meta, Column("id", Integer, primary_key=True))`;
  expect((await explore({ "db.py": source }, "sqlalchemy-models")).values("entity")).toEqual({
    notes: "id Integer @id",
  });
});

test("only SQLModel's tables are entities, with the fields that they inherit", async () => {
  const { values, places } = await explore(
    {
      "models.py": `from sqlmodel import SQLModel, Field, Relationship
from sqlalchemy import Column
class HeroBase(SQLModel):
    mail: EmailStr
    age: Optional[int] = Field(
        default=None,
        ge=18,
    )
class HeroOut(HeroBase): ...
class Hero(HeroBase, table=True):
    id: int | None = Field(default=None, primary_key=True)
    friends: List["Hero"] = Relationship()`,
    },
    ["sqlmodel-models", "sqlalchemy-models"],
  );
  expect(values("entity")).toEqual({ Hero: "mail EmailStr, age int?, id int @id" });
  expect(values("relation")).toEqual({ "Hero.friends": "many Hero" });
  expect(values("rule")).toEqual({ "Hero.age": "min: 18", "Hero.mail": "format: email" });
  expect(places("Hero.age")).toEqual(["models.py:7"]);
});

test("Django's models are entities, but for abstract ones, proxies and forms", async () => {
  const { values } = await explore(
    {
      "site/settings.py": `AUTH_USER_MODEL = "shop.Member"`,
      "shop/models.py": `from django import forms
from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from model_utils.models import TimeStampedModel
class Member(AbstractUser): pass
class Owned(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, null=True)
    class Meta:
        abstract = True
class Review(Owned):
    MOODS = [("up", "Up"), ("down", "Down")]
    stars = models.IntegerField(validators=[MinValueValidator(1), MaxValueValidator(5)])
    mood = models.CharField(max_length=4, choices=MOODS)
    replies = models.ManyToManyField("self")
class Recent(Review):
    class Meta:
        proxy = True
class Tag(TimeStampedModel):
    slug = models.SlugField(unique=True)
class TagForm(forms.Form):
    slug = forms.SlugField()
class Loop(Loop): pass`,
    },
    "django-models",
  );
  expect(values("entity")).toEqual({
    Member: "",
    Review: "stars IntegerField, mood CharField",
    Tag: "slug SlugField @unique",
  });
  expect(values("relation")).toEqual({ "Review.owner": "at most one Member", "Review.replies": "many Review" });
  expect(values("rule")).toEqual({
    "Review.mood": "max length: 4; one of: up, down",
    "Review.stars": "min: 1; max: 5",
  });
});
