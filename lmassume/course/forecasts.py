"""Predict the damage and pick the remedy: the simulation marks both."""

from collections.abc import Sequence
from dataclasses import replace

from lmassume.course.record import FAIR, RIGHT, WRONG
from lmassume.model.remedies import REMEDIES
from lmassume.simulation import long_run
from lmassume.simulation.setup import Setup
from lmassume.simulation.verdicts import BREAKS, HOLDS, STRAINED, UNSCORED, WIDE

# A student should not wait long for the answer.
DEAREST = 30
_HARM = {HOLDS: 0, UNSCORED: 0, WIDE: 1, STRAINED: 2, BREAKS: 3}


def candidates(setup: Setup) -> list[Setup]:
    """The plain fit, then the remedies in an order that gives nothing away."""
    offered = (REMEDIES[slug] for slug in sorted(setup.kind_entry.remedies))
    slugs = [remedy.slug for remedy in offered if remedy.cost <= DEAREST and not remedy.pairwise]
    slugs = [slug for slug in slugs if slug not in long_run.refusals(setup)]
    return [replace(setup, remedy=slug) for slug in ("", *slugs)]


def mark_damage(guess: str, actual: str) -> str:
    return RIGHT if guess == actual else FAIR if {guess, actual} == {STRAINED, BREAKS} else WRONG


def best_remedies(setups: Sequence[Setup]) -> list[str]:
    """Those that leave the least harm; the plain fit is among them if nothing does better."""
    found = {setup.remedy: long_run.summary_or_reason(setup) for setup in setups}
    harm = {
        slug: sum(_HARM[verdict.word] for verdict in summary.verdicts)
        for slug, summary in found.items()
        if not isinstance(summary, str)
    }
    return [slug for slug in harm if harm[slug] == min(harm.values())]


def mark_remedy(guess: str, best: Sequence[str]) -> str:
    return WRONG if guess not in best else FAIR if guess and "" in best else RIGHT
