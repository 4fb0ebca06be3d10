import { expect, test } from "vitest";
import { rowsOf } from "./rows.js";

test("declarative models: mixins, both kinds of inheritance, annotations and links", async () => {
  const { models, services } = await rowsOf(`
    from typing import ClassVar
    import sqlalchemy as sa
    from sqlalchemy.orm import DeclarativeBase, Mapped, declared_attr, mapped_column, relationship

    def connect():
        return sa.create_engine("postgresql+psycopg://shop:hunter2@db/shop")

    class Base(DeclarativeBase):
        id: Mapped[int] = mapped_column(primary_key=True)

    class Owned:
        @declared_attr
        def owner_id(cls):
            return sa.Column(sa.ForeignKey("people.id"))

    class Named(Base):
        __abstract__ = True
        title: Mapped[str]

        @declared_attr.directive
        def __tablename__(cls):
            return f"shop_{cls.__name__.lower()}"

    links = sa.Table("links", Base.metadata, sa.Column("a", sa.ForeignKey("people.id")), sa.Column("b", sa.ForeignKey("shop_tag.id")))

    class Person(Base):
        __tablename__ = "people"
        limit: ClassVar[int] = 3
        tags: Mapped[list["Tag"]] = relationship(secondary=links)
        notes: Mapped[list["Note"]] = relationship()

    class Guest(Person): ...

    class Clerk(Person):
        __tablename__ = "clerks"
        id: Mapped[int] = mapped_column(sa.ForeignKey(Person.id), primary_key=True)

    class Tag(Named): ...
    class Note(Owned, Named): ...

    class Money(sa.TypeDecorator):
        impl = sa.Integer
  `);
  expect(models).toEqual([
    "Clerk in clerks: id tags notes -> Person Tag",
    "Guest in people: id tags notes -> Tag",
    "Note in shop_note: id title owner_id -> Person",
    "Person in people: id tags notes -> Tag",
    "Tag in shop_tag: id title",
  ]);
  expect(services).toEqual(["database PostgreSQL"]);
});

test("Flask-SQLAlchemy names tables itself, also through a subclass and the project's helpers", async () => {
  const { models, services } = await rowsOf(`
    from functools import partial
    from flask_sqlalchemy import SQLAlchemy

    class Database(SQLAlchemy): ...
    class Config:
        SQLALCHEMY_DATABASE_URI = "sqlite:///shop.db"

    db = Database()
    Column = partial(db.Column, nullable=False)

    def key(*more):
        return Column(db.Integer, *more, primary_key=True)

    class HTTPCall(db.Model):
        id = key()
        url = Column(db.Text)
        retries = 3

    class SlowCall(HTTPCall): ...

    class PaidCall(HTTPCall):
        id = key(db.ForeignKey("http_call.id"))
  `);
  expect(models).toEqual([
    "HTTPCall in http_call: id url",
    "PaidCall in paid_call: id url -> HTTPCall",
    "SlowCall in http_call: id url",
  ]);
  expect(services).toEqual(["database SQLite"]);
});

test("a base that a call makes, a table that is given, and imperative mapping", async () => {
  const { models } = await rowsOf(`
    from sqlalchemy import Column, ForeignKeyConstraint, Integer, Table
    from sqlalchemy.orm import declarative_base, registry, relationship

    class Common:
        id = Column(Integer, primary_key=True)

    Base = declarative_base(cls=Common)
    mappers = registry(metadata=Base.metadata)

    class Order(Base):
        __tablename__ = "orders"

    class Line: ...
    class Plain: ...

    lines = Table("lines", Base.metadata, Column("n", Integer, primary_key=True), ForeignKeyConstraint(["n"], ["orders.id"]))
    mappers.map_imperatively(Line, lines, properties={"order": relationship(Order)})

    @mappers.mapped
    class Stock:
        __table__ = Table("stock", Base.metadata, Column("sku", Integer, primary_key=True))
  `);
  expect(models).toEqual(["Line in lines: n order -> Order", "Order in orders: id", "Stock in stock: sku"]);
});

test("SQLModel's tables take the fields of their schemas", async () => {
  const { models } = await rowsOf(`
    from typing import ClassVar
    from sqlmodel import Field, SQLModel

    class HeroIn(SQLModel):
        name: str
        most: ClassVar[int] = 3

    class SuperHero(HeroIn, table=True):
        id: int = Field(primary_key=True)
        mentor_id: int | None = Field(foreign_key="superhero.id")
  `);
  expect(models).toEqual(["SuperHero in superhero: name id mentor_id -> SuperHero"]);
});

test("peewee's models have an id, unless they have a key; a base has no rows", async () => {
  const { models, services } = await rowsOf(`
    from peewee import *

    db = SqliteDatabase("shop.db")

    class Base(Model):
        made = DateTimeField()
        class Meta:
            database = db

    class OrderLine(Base):
        parent = ForeignKeyField("self")

    class GiftLine(OrderLine):
        class Meta:
            legacy_table_names = False

    class Shelf(Base):
        code = CharField(primary_key=True)
        line = ForeignKeyField(OrderLine)
        class Meta:
            table_name = "shelves"
  `);
  expect(models).toEqual([
    "GiftLine in gift_line: id made parent -> GiftLine",
    "OrderLine in orderline: id made parent -> OrderLine",
    "Shelf in shelves: made code line -> OrderLine",
  ]);
  expect(services).toEqual(["database SQLite"]);
});
