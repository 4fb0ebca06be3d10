import secrets

from fastapi import APIRouter, Depends, Header, HTTPException
from sqlalchemy import select
from sqlalchemy.orm import Session

from lockers import parcels
from lockers.db import open_session
from lockers.jobs import mail_code
from lockers.models import Parcel
from lockers.settings import settings


def require_courier(x_courier_key: str = Header()) -> None:
    if not secrets.compare_digest(x_courier_key, settings.courier_key):
        raise HTTPException(status_code=403)


router = APIRouter(prefix="/stations/{station_id}", dependencies=[Depends(require_courier)])


@router.post("/parcels", status_code=201)
def drop_off(station_id: int, email: str, size: int, session: Session = Depends(open_session)) -> dict:
    parcel = parcels.store(session, station_id, email, size)
    mail_code.delay(parcel.id)
    return {"parcel": parcel.id, "locker": parcel.locker_id}


@router.get("/overdue")
def list_overdue(station_id: int, session: Session = Depends(open_session)) -> list[int]:
    overdue = session.scalars(select(Parcel).where(Parcel.state == "overdue"))
    return [parcel.locker_id for parcel in overdue if parcel.locker.station_id == station_id]
