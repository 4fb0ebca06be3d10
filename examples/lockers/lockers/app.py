from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from lockers.api import couriers, owners
from lockers.parcels import Refused

app = FastAPI(title="lockers")
app.include_router(couriers.router, prefix="/api")
app.include_router(owners.router, prefix="/api")


@app.exception_handler(Refused)
def refuse(request: Request, error: Refused) -> JSONResponse:
    return JSONResponse({"error": str(error)}, status_code=409)
