import json
import os
from pathlib import Path


class Report:
    def __init__(self) -> None:
        self.broken: dict[str, list[str]] = {}

    def add(self, page: Path, targets: list[str]) -> None:
        if targets:
            self.broken[str(page)] = targets

    def save(self, path: Path) -> None:
        draft = path.with_suffix(".tmp")
        with open(draft, "w", encoding="utf-8") as stream:
            json.dump(self.broken, stream, indent=2)
        os.replace(draft, path)

    def show(self) -> None:
        for page, targets in self.broken.items():
            print(f"{page}: {', '.join(targets)}")
