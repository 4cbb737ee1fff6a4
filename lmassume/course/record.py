"""A student's practice record. Their browser stores it; docs/students.md gives the format."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

RIGHT, FAIR, WRONG = "right", "fair", "not quite"
# The server reads only the latest tries; the browser keeps them all.
MOST_READ = 2000


class Try(NamedTuple):
    id: str
    exercise: str
    truth: str
    guess: str
    # `FAIR` is an answer that the evidence allowed; it counts neither for nor against.
    mark: str


def read_tries(stored: Any) -> list[Try]:
    """Whatever a browser sends, only well-formed tries are read."""
    entries = stored[-MOST_READ:] if isinstance(stored, list) else []
    values = ([entry.get(name) for name in Try._fields] for entry in entries if isinstance(entry, dict))
    return [Try._make(each) for each in values if all(isinstance(value, str) for value in each)]


def difficulty(tries: Iterable[Try], exercise: str, levels: int) -> int:
    """Three right in a row move up a level, and one wrong moves down."""
    level = run = 0
    for mark in (each.mark for each in tries if each.exercise == exercise and each.mark != FAIR):
        run = run + 1 if mark == RIGHT else 0
        if run in {0, 3}:
            level, run = min(levels - 1, max(0, level + (1 if run else -1))), 0
    return level


@dataclass(frozen=True)
class Standing:
    exercise: str
    truth: str
    right: int
    counted: int
    # The wrong answers given, commonest first.
    confusions: list[tuple[str, int]]


def standings(tries: Sequence[Try]) -> list[Standing]:
    grouped: dict[tuple[str, str], list[Try]] = {}
    for each in tries:
        grouped.setdefault((each.exercise, each.truth), []).append(each)
    found = []
    for (exercise, truth), own in sorted(grouped.items()):
        right, wrong = sum(each.mark == RIGHT for each in own), [each.guess for each in own if each.mark == WRONG]
        found.append(Standing(exercise, truth, right, right + len(wrong), Counter(wrong).most_common(3)))
    return found
