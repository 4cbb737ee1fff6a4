"""Unnamed samples to diagnose, for Practice, homework and handouts, and the marking of a diagnosis."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lmassume import wording
from lmassume.course.record import FAIR, RIGHT, WRONG
from lmassume.model.fit import Fit
from lmassume.simulation.kinds import Kind
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.simulation.setup import RANGES, Setup
from lmassume.stats.residual_tests import holm

VALID = "valid"
# The scenarios that a student can be asked to name.
NAMEABLE = {slug: each for slug, each in SCENARIOS.items() if each.in_lab and (each.first.symptom or slug == VALID)}
# The eye needs more evidence than a test at 5% does.
PLAIN_TO_SEE = 0.002


@dataclass(frozen=True)
class Level:
    label: str
    severities: tuple[float, ...]


LEVELS = (Level("Easy", (0.8, 1.0)), Level("Medium", (0.5, 0.6)), Level("Hard", (0.3, 0.4)))


def mystery(dice: random.Random, level: Level, n: int, kinds: Mapping[str, Sequence[str]]) -> Setup:
    """One of the scenarios, then one of its kinds. Only `random()` is promised to repeat in every Python."""

    def one_of(options: Sequence[Any]) -> Any:
        return options[int(dice.random() * len(options))]

    scenario = one_of(list(kinds))
    return Setup(
        scenario, one_of(kinds[scenario]), one_of(level.severities), n, seed=int(dice.random() * RANGES["seed"].high)
    )


def kinds_of(scenarios: Sequence[str], panel: str | None = None) -> dict[str, list[str]]:
    """With a panel, only the valid kinds and the faults that show in it."""

    def wanted(kind: Kind) -> bool:
        return not panel or not kind.symptom or panel in kind.symptom.seen_in

    found = {slug: [kind.slug for kind in SCENARIOS[slug].kinds.values() if wanted(kind)] for slug in scenarios}
    return {slug: kinds for slug, kinds in found.items() if kinds}


def shows(setup: Setup, fit: Fit) -> bool:
    """Whether this sample gives its fault away."""
    symptom = setup.kind_entry.symptom
    return bool(symptom and symptom.visible(fit, symptom.p_value(fit), PLAIN_TO_SEE))


@dataclass(frozen=True)
class Marked:
    mark: str
    comment: str = ""


_TEMPTATIONS = {
    ("nonlinear", "heteroscedastic"): "A missed curve makes residuals large in some places, which can pass for spread.",
    ("nonlinear", "non-normal"): "The missed curve is mixed into the residuals, and that bends the Q-Q plot.",
    ("nonlinear", "leverage"): "The points at the ends stray most, because the curve leaves the line there.",
    ("heteroscedastic", "non-normal"): "Narrow and wide normal curves mix into heavy tails, which bend the Q-Q plot.",
    ("heteroscedastic", "leverage"): "Where the spread is widest, ordinary points look like outliers.",
    ("non-normal", "leverage"): "A long tail supplies far points as a matter of course, and at any x.",
    ("non-normal", "heteroscedastic"): "A few far points can look like a wider patch, but they turn up at any x.",
    ("correlated", "nonlinear"): "Runs of like errors make the smoother wander, as if the mean were curved.",
    ("leverage", "non-normal"): "One far point does bend the Q-Q plot, but all the others follow a line.",
    ("leverage", "nonlinear"): "The smoother bends only to reach one point.",
    ("leverage", "heteroscedastic"): "One point lifts Scale-Location; the rest spread evenly.",
}


def mark_diagnosis(setup: Setup, fit: Fit, guess: str) -> Marked:
    if guess == setup.scenario:
        return Marked(RIGHT)
    if guess in setup.kind_entry.also:
        return Marked(FAIR, "This kind has that fault too, so it was a fair reading.")
    if guess == VALID and not setup.kind_entry.violates:
        return Marked(FAIR, "The far point is unusual but breaks no assumption, so “nothing wrong” is fair too.")
    if setup.is_faulty and guess == VALID and not shows(setup, fit):
        return Marked(FAIR, "This sample hardly shows its fault, so “nothing wrong” was a fair reading.")
    if (suspect := NAMEABLE[guess].first.symptom) is None:
        return Marked(WRONG, "A glance at the data can look fine: the fault shows once the line is taken out.")
    if (setup.scenario, guess) == ("non-normal", "leverage") and np.abs(fit.studentised).max() > 6:
        return Marked(FAIR, "One point is so far out that it could as well be a mistake as part of a long tail.")
    if not shows(setup, fit) and suspect.p_value(fit) < 0.05:
        return Marked(FAIR, f"By chance this sample does look that way: {suspect.measure(fit)[0]}.")
    usual = "One fault can disturb several panels." if setup.is_faulty else "Chance puts some pattern in every sample."
    tempting = _TEMPTATIONS.get((setup.scenario, guess), usual)
    return Marked(WRONG, f"{tempting} Your answer would mean {suspect.sign} in {suspect.panel}.")


def own_tests(fit: Fit) -> list[tuple[str, str, str, str]]:
    """Each problem's own test: the problem, the test, its p-value, and that adjusted over all five."""
    tests = {each.problem: each.first.symptom for each in NAMEABLE.values() if each.first.symptom}
    raw = np.array([symptom.p_value(fit) for symptom in tests.values()])
    return [
        (problem, symptom.check.name, wording.p_value(p), wording.p_value(adjusted))
        for (problem, symptom), p, adjusted in zip(tests.items(), raw, holm(raw), strict=True)
    ]


def mark_line_up(setup: Setup, fit: Fit, found: bool, passed: bool) -> Marked:
    """`passed` is the answer that no plot stands out."""
    if not setup.is_faulty:
        comment = "The real model was valid too, so there was nothing to find."
        return Marked(RIGHT if passed else FAIR if found else WRONG, comment)
    if found:
        return Marked(RIGHT)
    return Marked(WRONG) if shows(setup, fit) else Marked(FAIR, "This sample hardly shows its fault.")
