"""Remedies set against each other on the same simulated samples."""

import math
from collections.abc import Sequence
from html import escape

from lmassume.model.remedies import Remedy
from lmassume.simulation.long_run import Summary
from lmassume.simulation.measures import Measure, is_rate
from lmassume.simulation.verdicts import BREAKS, GOALS, STRAINED
from lmassume.ui.text import badge, markup_table
from lmassume.wording import to_error

_COLUMNS = (
    ("slope.bias", "slope.sd"),
    ("slope.coverage", "slope.width", "mean.coverage"),
    ("prediction.coverage", "prediction.coverage.high", "prediction.width"),
)
_NAMES = {
    "slope.bias": "bias", "slope.sd": "SD", "slope.coverage": "slope caught", "slope.width": "width",
    "mean.coverage": "mean caught", "prediction.coverage": "caught", "prediction.width": "width",
    "prediction.coverage.high": "at high x",
}  # fmt: skip


def with_error(name: str, measure: Measure | None) -> str:
    """Rounded to match its Monte Carlo error, and followed by two of them."""
    if measure is None or math.isnan(measure.value):
        return "–"
    if math.isinf(measure.value):
        return "unbounded"
    scale, unit = (100, "%") if is_rate(name) else (1, "")
    value, error = scale * measure.value, scale * measure.error
    if not error:
        return f"{value:.0f}{unit}"
    return f"{to_error(value, error)}{unit} ± {to_error(2 * error, error)}"


def _row(remedy: Remedy | None, found: Summary | str, plain_why: str) -> list[str]:
    name = f"<b>{escape(remedy.label if remedy else 'No remedy')}</b>"
    if isinstance(found, str):
        return [name, "–", "–", "–", f"Cannot apply. {escape(found)}"]
    cells = [
        "<br>".join(
            [
                badge(verdict.word),
                *(
                    f"<small class=figure>{_NAMES[key]} {with_error(key, found.measures[key])}</small>"
                    for key in keys
                    if key in found.measures
                ),
            ]
        )
        for verdict, keys in zip(found.verdicts, _COLUMNS, strict=True)
    ]
    failed = [verdict.evidence for verdict in found.verdicts if verdict.word in {STRAINED, BREAKS}]
    why = (remedy.limit if failed else remedy.does) if remedy else plain_why
    return [name, *cells, f"{escape(why)}<br><small>{escape(failed[-1] if failed else '')}</small>"]


def show_scoreboard(remedies: Sequence[Remedy | None], results: Sequence[Summary | str], plain_why: str) -> None:
    """A result in words says why that remedy cannot apply."""
    markup_table(["Remedy", *GOALS, "Why"], (_row(*pair, plain_why) for pair in zip(remedies, results, strict=True)))
