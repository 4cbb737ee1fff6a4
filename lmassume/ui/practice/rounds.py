"""The question on show in each exercise, and the guess at it."""

import random
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from lmassume.course.mysteries import LEVELS, Level
from lmassume.course.record import difficulty
from lmassume.ui.practice import memory


@dataclass
class Round:
    exercise: str
    number: int = 0
    seed: int = field(default_factory=lambda: secrets.randbits(64))
    level: Level = LEVELS[0]
    guess: Any = None
    marked: bool = False

    def dice(self) -> random.Random:
        """The same on every rerun, and never sent to the browser."""
        return random.Random(f"{self.seed} {self.number}")

    def answer(self, guess: Any) -> None:
        """A second click changes nothing."""
        if self.guess is None:
            self.guess = guess

    def mark(self, *marks: tuple[str, str, str]) -> None:
        """Each is the truth, the guess and how it did. They go on the record once, however often they are shown."""
        for mark in () if self.marked else marks:
            memory.add(self.exercise, *mark)
        self.marked = True

    def advance(self) -> None:
        self.number, self.guess, self.marked = self.number + 1, None, False

    def next_button(self) -> None:
        st.button("Next question", on_click=self.advance, type="primary", shortcut="N")

    def key(self, name: str) -> str:
        return f"{self.exercise} {name} {self.number}"


def current(exercise: str) -> Round:
    found: Round = st.session_state.setdefault(f"round {exercise}", Round(exercise))
    if found.guess is None:
        found.level = LEVELS[difficulty(memory.tries(), exercise, len(LEVELS))]
    return found


def submit_button(on_click: Callable[[], None], *answers: object) -> None:
    ready = None not in answers
    st.button(
        "Check", on_click=on_click, type="primary", disabled=not ready, help=None if ready else "Answer each part."
    )
