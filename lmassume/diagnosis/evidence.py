"""Where to look in the sample on show."""

import numpy as np

from lmassume import wording
from lmassume.diagnosis.symptoms import INFLUENCE, Symptom
from lmassume.model.fit import Fit


def _ordinary(fit: Fit) -> list[str]:
    sizes = np.atleast_2d(np.nan_to_num(np.abs(fit.standardised)))
    return [
        f"Standardised residuals beyond ±2: {count} of {fit.sample.n}, and the largest is {largest:.1f}. "
        "In a large valid sample about one in twenty lies beyond ±2."
        for count, largest in zip((sizes > 2).sum(-1), sizes.max(-1), strict=True)
    ]


def after_moving(fit: Fit) -> list[str]:
    """A dragged point matters more than the scenario's own symptom."""
    return [f"After your edits, {measured}." for measured in INFLUENCE.measure(fit)]


def where_to_look(symptom: Symptom | None, fit: Fit) -> list[str]:
    """A sentence or two for each sample of a batch. It never claims more than that sample shows."""
    if symptom is None:
        return _ordinary(fit)
    p_values = symptom.p_value(fit)
    lines = []
    for measured, p, visible in zip(
        symptom.measure(fit), p_values.ravel(), symptom.visible(fit, p_values).ravel(), strict=True
    ):
        test = "" if symptom.shows or np.isnan(p) else f" {symptom.check.name} test: {wording.p_value(p)}."
        if visible or (np.isnan(p) and not symptom.shows):
            lines.append(f"Look at {symptom.panel}: {measured}.{test}")
        else:
            lines.append(f"No clear sign in this sample. Watch {symptom.panel} for {symptom.sign}.{test}")
    return lines
