"""Does it matter? One coefficient under each sensible analysis, and in simulated data like the student's."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from lmassume.api.coefficients import coefficient_table
from lmassume.api.design import diagnosis_of
from lmassume.api.fitting import FittedModel, build
from lmassume.api.foreign import as_model
from lmassume.api.worded import Worded
from lmassume.diagnosis.account import DESIGN, MEAN, POINTS, SHAPE, VARIANCE
from lmassume.diagnosis.descriptions import rows_in_words
from lmassume.diagnosis.diagnose import Diagnosis
from lmassume.diagnosis.findings import EXPLAINED
from lmassume.diagnosis.rivals import FEWEST_GROUPS
from lmassume.diagnosis.subject import StudyDesign
from lmassume.entries import Range
from lmassume.errors import InputError
from lmassume.formula.reading import find_column
from lmassume.model.fit import Fit
from lmassume.model.remedies import REMEDIES
from lmassume.simulation.likeness import Likeness
from lmassume.wording import figure, level_percent, listed

CLASSICAL, WITHOUT_FLAGGED = "classical", "without-flagged"
# A robust or weighted fit of a larger model takes seconds.
_MOST_REWEIGHTED = 2_000_000


def _estimated(fit: Fit) -> list[str]:
    return list(compress(fit.matrix.names, fit.solution.basis.kept))


def slopes_of(fit: Fit) -> list[str]:
    return _estimated(fit)[fit.regression.intercept :]


def find_term(fit: Fit, term: str | None) -> str:
    names = {name.replace("`", ""): name for name in _estimated(fit)}
    if term is None:
        return (slopes_of(fit) or fit.matrix.names)[0]
    with suppress(InputError):
        return names[find_column(str(term).replace("`", ""), list(names))]
    raise InputError(f"The model has no estimate called “{term}”. It has {', '.join(list(names.values())[:20])}.")


@dataclass(frozen=True)
class Stakes:
    """It starts from the plain fit, whatever remedy is in force."""

    diagnosis: Diagnosis
    term: str
    level: float = 0.95

    @classmethod
    def of(cls, model: FittedModel, design: StudyDesign, term: str | None, level: float = 0.95) -> "Stakes":
        if model.fit.flaw:
            raise InputError(model.fit.flaw.note)
        if model.remedy:
            in_order = design.in_order or "series" in model.remedy.covers or "rho" in model.fit.estimate.parameters
            design = replace(design, in_order=in_order, group=design.group or model.fit.model.cluster)
            model = build(model.fit.model.without_remedy(), model.data)
        return cls(diagnosis_of(model, design), find_term(model.fit, term), Range(0.5, 0.999).check("level", level))

    @cached_property
    def remedies(self) -> list[str]:
        """Those that suit the design and the diagnosis."""
        subject, account, found = self.diagnosis.subject, self.diagnosis.comparison.account, ["hc3"]
        if subject.groups is not None and (self.diagnosis.is_dependent or subject.group_count >= FEWEST_GROUPS):
            found.append("cluster")
        elif subject.design.in_order:
            found += ["newey-west", "gls"]
        if subject.total * len(subject.fit.matrix.names) <= _MOST_REWEIGHTED and not self.diagnosis.is_dependent:
            found += ["wls"] if account.of(VARIANCE) else []
            found += ["robust"] if account.of(SHAPE) or account.of(POINTS) else []
        return found

    def _fits(self) -> Iterator[tuple[str, Fit]]:
        fit, flagged = self.diagnosis.subject.whole, self.diagnosis.flagged
        yield CLASSICAL, fit
        for slug in self.remedies:
            with suppress(InputError):
                model = REMEDIES[slug].apply(fit.model, fit.sample, self.diagnosis.subject.design.group)
                yield slug, replace(fit, model=model) if model.changes_only_intervals else model.fit(fit.sample)
        with suppress(InputError):
            kept = np.delete(np.arange(fit.sample.n), flagged)
            yield WITHOUT_FLAGGED, fit.model.fit(fit.sample.take(kept)) if flagged else fit

    @cached_property
    def table(self) -> pd.DataFrame:
        """A method that cannot estimate the term has a row of NaN."""
        found, whole = {}, self.diagnosis.subject.whole
        for method, fit in self._fits():
            with suppress(InputError):
                # Leaving out a factor's whole first level would change what its coefficients are compared with.
                baselines = [{node: own[0] for node, own in each.matrix.levels.items()} for each in (fit, whole)]
                if baselines[0] == baselines[1] and self.term in fit.matrix.names:
                    found[method] = coefficient_table(fit, self.level).iloc[fit.matrix.names.index(self.term)]
        methods = [CLASSICAL, "hc3", *(slug for slug in self.remedies[1:] if slug in found), WITHOUT_FLAGGED]
        table = pd.DataFrame(list(found.values()), index=list(found)).reindex(pd.Index(methods, name="method"))
        return table.assign(term=self.term)

    def label(self, method: str) -> str:
        if method == WITHOUT_FLAGGED:
            rows = self.diagnosis.flagged
            named = rows_in_words(self.diagnosis.subject, rows) if len(rows) < 3 else f"the {len(rows)} unusual rows"
            return f"Without {named}"
        return "The plain fit" if method == CLASSICAL else REMEDIES[method].label

    @property
    def shown(self) -> pd.DataFrame:
        """By label. Rows that only look odd because of another fault are not worth leaving out."""
        points = self.diagnosis.finding(POINTS)
        table = self.table if points.rows and points.status != EXPLAINED else self.table.drop(index=WITHOUT_FLAGGED)
        return table.rename(index=self.label).drop(columns=["term", "statistic"])

    @property
    def conclusion(self) -> str:
        table, account = self.shown, self.diagnosis.comparison.account
        sides = np.select([table["conf.low"] > 0, table["conf.high"] < 0, table["conf.low"].notna()], [0, 1, 2], 3)
        says = ("lies above zero", "lies below zero", "includes zero", "cannot be worked out")
        interval = f"{level_percent(self.level)} interval for {self.term}"
        if len(set(sides)) == 1:
            parts = [f"The conclusion holds: under every analysis, the {interval} {says[sides[0]]}."]
        else:
            others = [
                f"it {says[side]} under {listed(f'“{name}”' for name in table.index[sides == side])}"
                for side in dict.fromkeys(sides)
                if side != sides[0]
            ]
            parts = [f"The conclusion changes: the plain {interval} {says[sides[0]]}, but {', and '.join(others)}."]
        if np.ptp(estimates := table["estimate"].dropna()) > table["std.error"].iloc[0]:
            parts.append(
                f"Its size depends on the analysis: the estimate runs from {figure(estimates.min(), 3)} to "
                f"{figure(estimates.max(), 3)}."
            )
        if account.of(DESIGN):
            parts.append("The rows are not independent, so trust only an analysis that allows for that.")
        if "cluster" in self.table.index and (count := self.diagnosis.subject.group_count) < FEWEST_GROUPS:
            parts.append(f"With only {count} groups, cluster-robust errors are unreliable too.")
        if account.of(MEAN):
            parts.append("All of these share a mean that does not fit, so change the formula first.")
        return " ".join(parts)

    @cached_property
    def likeness(self) -> Likeness:
        if self.diagnosis.is_yes_or_no:
            raise InputError("The response has two values. Fit a logistic model, and simulate that.")
        return Likeness(self.diagnosis.comparison.account, self.term)


def sensitivity(
    model: Any, term: str | None = None, in_order: bool = False, group: str | None = None, level: float = 0.95
) -> pd.DataFrame:
    """One coefficient, the first slope unless named, under each sensible analysis: `tidy`'s columns, by method.

    Printed, it says whether the conclusion changes. `in_order` and `group` are those of `diagnose`.
    """
    stakes = Stakes.of(as_model(model), StudyDesign(in_order=in_order, group=group), term, level)
    return Worded.of(stakes.table, [("", stakes.conclusion)])
