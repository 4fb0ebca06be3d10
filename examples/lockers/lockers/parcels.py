import secrets
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from lockers.doors import open_door
from lockers.models import Locker, Parcel
from lockers.settings import settings


class Refused(Exception):
    pass


def store(session: Session, station_id: int, email: str, size: int) -> Parcel:
    """Takes the smallest free locker that fits, or refuses."""
    fitting = select(Locker).where(Locker.station_id == station_id, Locker.is_free, Locker.size >= size)
    locker = session.scalars(fitting.order_by(Locker.size).with_for_update()).first()
    if locker is None:
        raise Refused("no locker is free")
    locker.is_free = False
    held_until = datetime.now() + timedelta(hours=settings.hold_hours)
    parcel = Parcel(locker=locker, email=email, code=secrets.token_hex(3), held_until=held_until)
    session.add(parcel)
    # Before the commit, so that a door that stays shut leaves the locker free.
    open_door(locker)
    session.commit()
    return parcel


def hand_over(session: Session, parcel_id: int, code: str) -> None:
    """Opens the locker for whoever has the code."""
    parcel = session.get(Parcel, parcel_id, with_for_update=True)
    if parcel is None or not secrets.compare_digest(code, parcel.code):
        raise Refused("wrong code")
    if parcel.state != "waiting":
        raise Refused(f"the parcel is {parcel.state}")
    open_door(parcel.locker)
    parcel.state = "collected"
    parcel.locker.is_free = True
    session.commit()
