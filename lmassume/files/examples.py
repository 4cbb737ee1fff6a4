"""The classic data sets that come with the app."""

import tomllib
from dataclasses import dataclass
from functools import cache

import pandas as pd

from lmassume.paths import ASSETS

_FOLDER = ASSETS / "data"


@dataclass(frozen=True)
class Alternative:
    label: str
    formula: str


@dataclass(frozen=True)
class Example:
    slug: str
    title: str
    file: str
    formula: str
    lesson: str
    source: str
    licence: str
    in_collection_order: bool
    family: str = "gaussian"
    group: str | None = None
    alternatives: tuple[Alternative, ...] = ()

    def frame(self) -> pd.DataFrame:
        """A fresh copy, which the caller may change."""
        return pd.read_csv(_FOLDER / self.file)


@cache
def examples() -> dict[str, Example]:
    """By slug, in the order to offer them."""
    entries = tomllib.loads((_FOLDER / "examples.toml").read_text(encoding="utf-8"))["example"]
    for entry in entries:
        entry["alternatives"] = tuple(Alternative(**other) for other in entry.get("alternatives", ()))
    return {entry["slug"]: Example(**entry) for entry in entries}
