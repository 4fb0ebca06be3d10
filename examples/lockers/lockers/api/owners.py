from fastapi import APIRouter, Depends
from sqlalchemy.orm import Session

from lockers import parcels
from lockers.db import open_session

router = APIRouter(prefix="/parcels")


@router.post("/{parcel_id}/collect")
def collect(parcel_id: int, code: str, session: Session = Depends(open_session)) -> dict:
    parcels.hand_over(session, parcel_id, code)
    return {"state": "collected"}
