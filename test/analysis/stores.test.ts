import { test } from "vitest";
import { check } from "./fixture.js";

test("SQLAlchemy models of each style; a SQLModel without a table is a schema", () =>
  check(`
    import sqlalchemy as sa
    from sqlalchemy.orm import DeclarativeBase, Mapped, declarative_base, mapped_column
    from sqlmodel import Field, SQLModel

    class Base(DeclarativeBase): ...
    Old = declarative_base()

    class User(Base):  # persistence: is stored in the table users
        __tablename__ = "users"
        id: Mapped[int] = mapped_column(primary_key=True)

    class Stamped(Old):  # persistence: gives stored fields to its subclasses
        __abstract__ = True
        made = sa.Column(sa.DateTime)

    class ItemIn(SQLModel):
        name: str = Field()

    class Item(ItemIn, table=True):  # persistence: is stored in the database
        id: int = Field()
  `));

test("sessions, queries and statements", () =>
  check(`
    from sqlalchemy import Table, create_engine, delete, select, text
    from sqlalchemy.ext.asyncio import AsyncSession, async_sessionmaker
    from sqlalchemy.orm import Session, scoped_session, sessionmaker

    engine = create_engine(url="sqlite://")  # resource: connects to the database "sqlite://"
    scoped = scoped_session(sessionmaker(engine))
    make = async_sessionmaker(engine)
    log = Table("log")

    class User: ...

    class Users:
        def __init__(self, session: AsyncSession):
            self.session = session

        async def add(self, user: User, seen: set):
            self.session.add(user)  # persistence: saves User to the database
            self.session.info.update(a=1)
            seen.add(user)
            await self.session.execute(select(User))
            await self.session.execute(delete(User))  # persistence: deletes from the table of User
            await self.session.commit()  # persistence: commits to the database

    async def work(user):
        async with make() as session:  # resource: opens a database session
            await session.delete(user)  # persistence: deletes user from the database
        with Session(engine) as session:  # resource: opens a database session
            session.query(User).filter_by(id=1).update({})  # persistence: updates the table of User
        with engine.connect() as link:  # resource: opens a database session
            link.execute(log.insert())  # persistence: inserts into the table of log
            link.execute(text("UPDATE users SET a = 1"))  # persistence: writes the table users
            link.execute(text("SELECT 1"))
        scoped.add(user)  # persistence: saves user to the database
  `));

test("Redis clients that are kept, passed in or piped; what they return is no client", () =>
  check(`
    import redis
    from redis.asyncio import Redis

    class Cache:
        def __init__(self, url):
            self.client = redis.Redis.from_url(url)  # resource: connects to Redis

        def put(self, key, other):
            self.client.set(f"cart:{key}", 1)  # persistence: writes the Redis key f"cart:{key}"
            with self.client.pipeline() as pipe:
                pipe.hset(name=key).expire(key, 5)  # persistence: writes the Redis key key; persistence: sets the lifetime of the Redis key key
            self.client.lrange(key, 0, 1).append(1)
            self.client.get(key)
            other.set(key, 1)

    async def drop(client: "Redis | None", key):
        await client.delete(key)  # persistence: deletes the Redis key key
        await client.srem(key, 1)  # persistence: removes from the Redis key key
  `));

test("a base has no rows, a statement that is only built writes nothing, nor does a fetched value", () =>
  check(`
    from sqlalchemy import delete, func, text
    from sqlalchemy.orm import DeclarativeBase, MappedAsDataclass, Session, mapped_column

    class Base(DeclarativeBase):  # persistence: gives stored fields to its subclasses
        id = mapped_column()

    class Stamped(MappedAsDataclass):  # persistence: gives stored fields to its subclasses
        made = mapped_column()

    def show():
        print(delete(Base), text("DELETE FROM users"))

    def read(session: Session):
        session.query(Base.data).scalar().update(a=1)
        session.execute(func.insert("a", 1, 1, "b"))
  `));

test("peewee writes rows, and queries that are executed", () =>
  check(`
    import peewee

    db = peewee.SqliteDatabase("shop.db")

    class Base(peewee.Model):  # persistence: gives stored fields to its subclasses
        made = peewee.DateField()

    class User(Base):  # persistence: is stored in the database
        name = peewee.CharField()

    def work():
        db.create_tables([User])  # persistence: creates the database's tables
        User.create(name="a")  # persistence: saves User to the database
        User.get(1).save()  # persistence: saves User to the database
        for each in User.select().where(True):
            each.delete_instance()  # persistence: deletes User from the database
        User.update(name="b").where(True).execute()  # persistence: updates the table of User
        User.delete().where(True)
        User.select().execute()
        db.execute_sql("SELECT 1")
  `));
