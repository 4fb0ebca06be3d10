import argparse
import sys
from pathlib import Path

from linkcheck.checker import Checker
from linkcheck.config import ConfigError, load_config
from linkcheck.report import Report


def main() -> int:
    parser = argparse.ArgumentParser(prog="linkcheck")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--report", type=Path, help="also write the findings here, as JSON")
    args = parser.parse_args()
    try:
        config = load_config(args.folder / "linkcheck.toml")
    except ConfigError as error:
        print(f"linkcheck: {error}", file=sys.stderr)
        return 2
    report = Report()
    Checker(config, report).run(args.folder)
    if args.report:
        report.save(args.report)
    report.show()
    return 1 if report.broken else 0
