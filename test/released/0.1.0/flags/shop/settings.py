import configparser
import os
from dataclasses import dataclass


class SettingsError(Exception):
    pass


@dataclass
class Settings:
    database: str
    spool: str
    pause: float

    @classmethod
    def load(cls, path):
        parser = configparser.ConfigParser()
        parser.read(path)
        if not parser.has_section("shop"):
            raise SettingsError(f"{path} has no [shop] section")
        return cls(
            database=os.environ.get("SHOP_DATABASE", parser.get("shop", "database")),
            spool=parser.get("shop", "spool"),
            pause=parser.getfloat("shop", "pause", fallback=1.0),
        )
