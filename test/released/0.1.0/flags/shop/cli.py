import argparse
import sys

from shop.app import App
from shop.settings import Settings, SettingsError


def main(argv=None):
    parser = argparse.ArgumentParser(prog="shop")
    parser.add_argument("--config", default="shop.ini")
    parser.add_argument("--once", action="store_true", help="stop when the spool is empty")
    args = parser.parse_args(argv)
    try:
        settings = Settings.load(args.config)
    except SettingsError as error:
        sys.exit(f"shop: {error}")
    App(settings).run(once=args.once)


if __name__ == "__main__":
    main()
