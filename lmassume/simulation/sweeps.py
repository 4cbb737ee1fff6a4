"""Detection against damage: how often a fault's own test fires, beside how wrong the inference is."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lmassume.diagnosis.checks import CHECKS, Check
from lmassume.simulation import long_run, monte_carlo
from lmassume.simulation.long_run import Summary
from lmassume.simulation.measures import Measure, average_of
from lmassume.simulation.setup import Setup
from lmassume.simulation.verdicts import BREAKS, STRAINED

SIZES = (10, 25, 50, 100, 250, 600, 2000)
STEPS = (0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1)
DETECTION_REPLICATES = 500


@dataclass(frozen=True)
class Point:
    setup: Setup
    detected: Measure
    summary: Summary

    def in_words(self, goal: int) -> str:
        seen = "visible" if self.detected.value >= 0.5 else "invisible"
        harm = "harmful" if self.summary.verdicts[goal].word in {STRAINED, BREAKS} else "harmless"
        return f"{seen} {'and' if (seen == 'visible') == (harm == 'harmful') else 'but'} {harm}"


def own_test(setup: Setup) -> Check:
    """Where no test is made for the fault, RESET stands for them all, to show that it only raises false alarms."""
    symptom = setup.kind_entry.symptom
    return symptom.check if symptom else CHECKS["reset"]


@lru_cache(maxsize=2048)
def _point(setup: Setup) -> Point:
    batches = monte_carlo.fits(setup.experiment(), DETECTION_REPLICATES, long_run.SEED)
    fired = np.concatenate([own_test(setup).run(fit).p_value < 0.05 for fit, _ in batches])
    return Point(setup, average_of(fired), long_run.summary(setup))


def point(setup: Setup) -> Point:
    return _point(replace(setup, remedy="").long_run())


def over_n(setup: Setup) -> list[Setup]:
    return [replace(setup, n=n) for n in SIZES]


def over_severity(setup: Setup) -> list[Setup]:
    return [replace(setup, severity=float(step)) for step in STEPS]
