"""The bank of study descriptions to judge."""

from dataclasses import dataclass

from lmassume.errors import InputError
from lmassume.paths import ASSETS
from lmassume.study.course_text import entries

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
    """Read afresh, so that an instructor's edit shows without a restart."""
    if not (found := entries(StudyStory, FILE.read_text(encoding="utf-8-sig"), FILE.name)):
        raise InputError(f"{FILE.name} has no entries.")
    return found
