from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class Base(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)


class Station(Base):
    __tablename__ = "stations"

    address: Mapped[str]
    door_kind: Mapped[str]
    controller: Mapped[str]


class Locker(Base):
    __tablename__ = "lockers"

    station_id: Mapped[int] = mapped_column(ForeignKey("stations.id"))
    station: Mapped[Station] = relationship()
    size: Mapped[int]
    is_free: Mapped[bool] = mapped_column(default=True)


class Parcel(Base):
    __tablename__ = "parcels"

    locker_id: Mapped[int] = mapped_column(ForeignKey("lockers.id"))
    locker: Mapped[Locker] = relationship()
    email: Mapped[str]
    code: Mapped[str]
    state: Mapped[str] = mapped_column(default="waiting")
    held_until: Mapped[datetime]
