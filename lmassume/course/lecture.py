"""The steps of the ready-made lecture."""

from dataclasses import dataclass

from lmassume.course.text import setup_of
from lmassume.entries import entries
from lmassume.paths import ASSETS

FILE = ASSETS / "lecture.toml"


@dataclass(frozen=True)
class Step:
    id: str
    minutes: str
    title: str
    link: str
    ask: str
    see: str

    def __post_init__(self) -> None:
        setup_of(self.link)


def lecture() -> list[Step]:
    return entries(Step, FILE)
