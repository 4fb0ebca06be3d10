import tomllib
from dataclasses import dataclass, field
from pathlib import Path


class ConfigError(Exception):
    pass


@dataclass
class Config:
    workers: int = 4
    ignore: list[str] = field(default_factory=list)


def load_config(path: Path) -> Config:
    if not path.exists():
        return Config()
    try:
        with open(path, "rb") as stream:
            return Config(**tomllib.load(stream))
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise ConfigError(f"{path}: {error}") from error
