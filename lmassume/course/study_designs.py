"""The bank of study descriptions to judge."""

from dataclasses import dataclass

from lmassume.entries import entries
from lmassume.paths import ASSETS

FILE = ASSETS / "designs.toml"


@dataclass(frozen=True)
class StudyStory:
    id: str
    study: str
    independent: bool
    why_independent: str
    random_sample: bool
    why_random_sample: str


def study_stories() -> list[StudyStory]:
    return entries(StudyStory, FILE)
