"""The steps of the ready-made lecture."""

from dataclasses import dataclass

from lmassume.paths import ASSETS
from lmassume.study.course_text import entries, setup_of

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
