import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from linkcheck.config import Config
from linkcheck.report import Report

RELATIVE_LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)")


class Checker:
    def __init__(self, config: Config, report: Report):
        self.config = config
        self.report = report

    def run(self, folder: Path) -> None:
        pages = [page for page in sorted(folder.rglob("*.md")) if not self.is_ignored(page)]
        with ThreadPoolExecutor(self.config.workers) as pool:
            for page, targets in zip(pages, pool.map(self.broken_links, pages)):
                self.report.add(page, targets)

    def is_ignored(self, page: Path) -> bool:
        return any(page.match(pattern) for pattern in self.config.ignore)

    def broken_links(self, page: Path) -> list[str]:
        try:
            text = page.read_text(encoding="utf-8")
        except UnicodeDecodeError:
            return ["(the page is not UTF-8)"]
        return [target for target in RELATIVE_LINK.findall(text) if not (page.parent / target).exists()]
