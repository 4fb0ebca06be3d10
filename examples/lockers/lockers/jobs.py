import smtplib
from datetime import datetime

from celery import Celery
from sqlalchemy import update
from sqlalchemy.orm import Session

from lockers.db import engine
from lockers.models import Parcel
from lockers.settings import settings

app = Celery("lockers", broker=settings.broker_url)
app.conf.beat_schedule = {"expire": {"task": "lockers.jobs.expire_holds", "schedule": 600}}


@app.task(autoretry_for=(OSError,), retry_backoff=True)
def mail_code(parcel_id: int) -> None:
    with Session(engine) as session:
        parcel = session.get_one(Parcel, parcel_id)
        text = f"Subject: Your parcel\n\nCollect it at {parcel.locker.station.address} with the code {parcel.code}."
        with smtplib.SMTP(settings.smtp_host) as smtp:
            smtp.sendmail("lockers@example.com", parcel.email, text)


@app.task
def expire_holds() -> None:
    """Marks what was not collected in time, for a courier to take back."""
    with Session(engine) as session:
        late = update(Parcel).where(Parcel.state == "waiting", Parcel.held_until < datetime.now())
        session.execute(late.values(state="overdue"))
        session.commit()
