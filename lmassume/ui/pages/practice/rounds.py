"""A question of an exercise. The address names it, and the browser's storage holds the guess at it."""

import hashlib
import random
import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lmassume.course.mysteries import LEVELS, Level
from lmassume.course.record import Try, difficulty, read_tries
from lmassume.ui import controls, state

GUESSES, TRIES = ("answers", "guesses"), ("record", "tries")
# The truth, the guess and how it did.
Mark = tuple[str, str, str]


@dataclass(frozen=True)
class Round:
    exercise: str
    series: str
    number: int
    difficulty: int
    # The panel of a line-up.
    variant: str = ""

    @classmethod
    def named(cls, name: str) -> "Round | None":
        found = re.fullmatch(r"([a-z-]+)\.([0-9a-f]{8})\.(\d{1,6})\.([0-2])\.([a-z]*)", name)
        return cls(found[1], found[2], int(found[3]), int(found[4]), found[5]) if found else None

    @property
    def name(self) -> str:
        return ".".join(map(str, vars(self).values()))

    @property
    def level(self) -> Level:
        return LEVELS[self.difficulty]

    @property
    def guess(self) -> Any:
        return state.read((*GUESSES, self.name))

    def dice(self) -> random.Random:
        return random.Random(self.name)

    def answer(self, guess: Any) -> state.Change:
        """A second answer changes nothing."""
        return state.put_once((*GUESSES, self.name), guess)

    def try_id(self, part: int = 0) -> str:
        return hashlib.sha256(f"{self.name} {part}".encode()).hexdigest()[:10]

    def tries(self, marks: Sequence[Mark]) -> list[Try]:
        return [Try(self.try_id(part), self.exercise, *mark) for part, mark in enumerate(marks)]


@dataclass(frozen=True)
class Exercise:
    label: str
    # Both take a round and the round that follows it; `mark` gives nothing for a guess that makes no sense.
    show: Callable[[Round, Round], None]
    mark: Callable[[Round], Sequence[Mark]]


def recorded_tries() -> list[Try]:
    return read_tries(state.read(TRIES))


def current(exercise: str, tries: Sequence[Try]) -> tuple[Round, Round]:
    """The round on show and the next, whose difficulty follows the record."""
    level, asked = difficulty(tries, exercise, len(LEVELS)), Round.named(state.read(exercise, ""))
    if asked is None or asked.exercise != exercise:
        asked = Round(exercise, secrets.token_hex(4), 0, level)
        controls.settle("round", state.put(exercise, asked.name))
    return asked, replace(asked, number=asked.number + 1, difficulty=level)


def next_button(row: controls.Row, following: Round, *drafts: str) -> None:
    change = state.put(following.exercise, following.name) + state.forget(*drafts)
    row.button("Next question", change, primary=True, shortcut="n", restarts=True)


def check_button(row: controls.Row, asked: Round, *drafts: str) -> None:
    """The drafts are the address's keys for the row's own questions."""
    row.button("Check", state.gather((*GUESSES, asked.name), list(drafts)), primary=True, submits=True)
