import { expect, test } from "vitest";
import { check, packOf } from "./fixture.js";

const SHOP = `
  #- shop/settings.py
  from pydantic import BaseModel
  from pydantic_settings import BaseSettings

  class Settings(BaseSettings):  # config: defines the settings that are read from the environment
      API: str = "/v1"

  class Body(BaseModel):
      name: str

  settings = Settings()  # config: reads Settings from the environment
  body = Body()

  #- shop/db.py
  from typing import Annotated
  from fastapi import Depends
  from sqlalchemy import create_engine
  from sqlalchemy.orm import Session, sessionmaker

  engine = create_engine("sqlite://")  # resource: connects to the database "sqlite://"
  SessionLocal = sessionmaker(engine)

  def get_db():
      db = SessionLocal()  # resource: opens a database session, released in finally; wiring: is injected as a dependency
      try:
          yield db
      finally:
          db.close()

  Db = Annotated[Session, Depends(get_db)]  # wiring: brings in get_db

  #- shop/orders.py
  from fastapi import APIRouter, Depends
  from sqlalchemy.orm import Session
  from .db import Db, get_db

  router = APIRouter(prefix="/orders")

  def staff():
      pass  # wiring: is injected as a dependency

  @router.post("")  # entry: serves POST /v1/orders
  async def create(order, db: Db):
      db.add(order)  # persistence: saves order to the database

  @router.delete("/{id}", dependencies=[Depends(staff)])  # entry: serves DELETE /v1/orders/{id}; wiring: brings in staff
  def remove(order, db: Session = Depends(get_db)):  # wiring: brings in get_db
      db.delete(order)  # persistence: deletes order from the database

  @router.put("/{id}")  # entry: serves PUT /v1/orders/{id}
  def change(db=Depends(get_db)):  # wiring: brings in get_db
      db.commit()  # persistence: commits to the database

  #- shop/main.py
  from contextlib import asynccontextmanager
  from fastapi import FastAPI
  from starlette.middleware.cors import CORSMiddleware
  from . import orders
  from .settings import settings

  @asynccontextmanager
  async def lifespan(app):
      yield  # wiring: runs at startup and shutdown

  app = FastAPI(lifespan=lifespan)  # assembly: builds the web application; wiring: brings in lifespan
  app.add_middleware(CORSMiddleware)  # wiring: passes requests through CORSMiddleware
  app.include_router(orders.router, prefix=settings.API)  # wiring: brings in shop/orders.py

  @app.on_event("shutdown")
  def ignored_beside_a_lifespan(): ...

  @app.middleware("http")  # wiring: runs around each request
  async def timed(request, call_next): ...

  @app.exception_handler(ValueError)  # failure: answers a request that fails with ValueError
  def refuse(request, error): ...
`;

test("routers, dependencies, hooks and settings in several modules", () => check(SHOP));

test("core.md lists each route under its full path", async () => {
  expect((await packOf(SHOP)).prefix).toMatch(/under `\/v1`: .*DELETE `\/orders\/\{id\}` remove/);
});

test("a prefix that is computed, or that differs between mounts, is left open", () =>
  check(`
    from fastapi import APIRouter, FastAPI

    cache = {}
    twice = APIRouter()
    computed = APIRouter()

    @twice.get("/a")  # entry: serves GET …/a
    def a(): ...

    @computed.websocket(path="/b")  # entry: serves WEBSOCKET …/b
    def b(): ...

    @cache.get("/c")
    def c(): ...

    app = FastAPI()  # assembly: builds the web application
    app.include_router(twice, prefix="/v1")
    app.include_router(twice, prefix="/v2")
    app.include_router(computed, prefix=input())

    @app.on_event("shutdown")  # wiring: runs at shutdown
    def stop(): ...
  `));
