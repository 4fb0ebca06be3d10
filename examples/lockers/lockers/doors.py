import subprocess
from abc import ABC, abstractmethod

import httpx

from lockers.models import Locker


class Door(ABC):
    @abstractmethod
    def unlock(self, controller: str, number: int) -> None: ...


class NetworkDoor(Door):
    def unlock(self, controller: str, number: int) -> None:
        httpx.post(f"{controller}/doors/{number}/open", timeout=5).raise_for_status()


class RelayDoor(Door):
    def unlock(self, controller: str, number: int) -> None:
        subprocess.run(["relayctl", controller, str(number)], check=True)


DOORS: dict[str, Door] = {"network": NetworkDoor(), "relay": RelayDoor()}


def open_door(locker: Locker) -> None:
    DOORS[locker.station.door_kind].unlock(locker.station.controller, locker.id)
