"""A lesson is a Markdown file, with blocks for a prediction or a live figure, and links on lines of their own."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from lmassume.course.text import setup_of
from lmassume.entries import build, read_text, read_toml
from lmassume.errors import InputError
from lmassume.paths import ASSETS

FOLDER = ASSETS / "lessons"
_BLOCK = re.compile(
    r"^```(predict|figure)\n(.*?)^```$|^\[([^\]\n]+)\]\(([a-z-]+(?:\?\S*)?)\)$", re.MULTILINE | re.DOTALL
)


@dataclass(frozen=True)
class Prediction:
    question: str
    options: list[str]
    # Counted from one.
    answer: int
    because: str

    def __post_init__(self) -> None:
        if not 1 <= self.answer <= len(self.options):
            raise InputError(f"answer must be from 1 to {len(self.options)}.")


@dataclass(frozen=True)
class Figure:
    name: str
    # The reader picks among these links.
    setups: list[str] = field(default_factory=list)
    panels: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for query in self.setups:
            setup_of(query)


@dataclass(frozen=True)
class Link:
    label: str
    address: str


Block = str | Prediction | Figure | Link


@dataclass(frozen=True)
class Lesson:
    file: Path

    @property
    def text(self) -> str:
        return read_text(self.file)

    @property
    def title(self) -> str:
        return self.text.partition("\n")[0].lstrip("# ")

    def blocks(self) -> list[Block]:
        first, *rest = _BLOCK.split(self.text.partition("\n")[2])
        found: list[Block] = [first]
        for kind, body, label, address, after in zip(*[iter(rest)] * 5, strict=True):
            place = f"{self.file.name}, {kind} block {len(found) // 2 + 1}"
            if kind == "predict":
                found.append(build(Prediction, read_toml(body, place), place))
            else:
                found.append(build(Figure, read_toml(body, place), place) if kind else Link(label, address))
            found.append(after)
        return [block for block in found if not isinstance(block, str) or block.strip()]


def lessons() -> dict[str, Lesson]:
    """In the order of the files' names; the number before a name is no part of its slug."""
    return {re.sub(r"^\d+-", "", file.stem): Lesson(file) for file in sorted(FOLDER.glob("*.md"))}
