from unittest.mock import patch

from lockers.doors import open_door
from lockers.models import Locker, Station


def test_a_relay_door_runs_its_tool():
    locker = Locker(id=7, station=Station(door_kind="relay", controller="/dev/ttyS0"))
    with patch("subprocess.run") as run:
        open_door(locker)
    run.assert_called_once_with(["relayctl", "/dev/ttyS0", "7"], check=True)
