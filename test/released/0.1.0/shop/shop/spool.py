import json
import os
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Order:
    id: str
    kind: str
    customer: str
    cents: int


class Spool:
    """One JSON file for each order. A file stays until its order is settled."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def peek(self):
        for path in sorted(self.folder.glob("*.json")):
            with open(path, encoding="utf-8") as stream:
                return Order(id=path.stem, **json.load(stream))
        return None

    def file_away(self, order, outcome):
        name = f"{order.id}.json"
        os.makedirs(self.folder / outcome, exist_ok=True)
        os.replace(self.folder / name, self.folder / outcome / name)
