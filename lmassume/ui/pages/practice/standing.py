"""The record as a table: how each assumption goes, and what it is mistaken for."""

from collections.abc import Mapping

from lmassume.course.record import Try, standings
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.ui.component import mount
from lmassume.ui.text import say, text_table


def _named(slug: str) -> str:
    return SCENARIOS[slug].problem if slug in SCENARIOS else slug[:1].upper() + slug[1:]


def show(exercises: Mapping[str, str], tries: list[Try]) -> None:
    rows = [
        (
            exercises.get(each.exercise, each.exercise),
            _named(each.truth),
            f"{each.right} of {each.counted}",
            "; ".join(f"{_named(guess)} ({count}×)" for guess, count in each.confusions),
        )
        for each in standings(tries)
    ]
    if rows:
        text_table(["Exercise", "When the truth was", "Right", "Your wrong answers"], rows)
    else:
        say("Nothing here yet. Answer a question in any exercise.")
    say(
        "The record is stored in this browser only. An answer marked “fair” counts neither for nor against you.",
        quiet=True,
    )
    mount("record", "record", None)
