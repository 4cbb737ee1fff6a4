"""The diagnosis of a real model: one finding for each topic, of which at most one is the main one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from lmassume.diagnosis.account import DESIGN, MEAN, POINTS, SHAPE, VARIANCE, Explanation
from lmassume.diagnosis.collinearity import collinearity
from lmassume.diagnosis.comparison import Comparison, compare
from lmassume.diagnosis.descriptions import Alike, describe, response_hint, rows_in_words
from lmassume.diagnosis.findings import ALSO, EXPLAINED, MAIN, QUIET, SMALL, STATUSES, TITLES, UNKNOWN, Finding
from lmassume.diagnosis.steps import Step, Trials
from lmassume.diagnosis.subject import SAMPLING, Subject
from lmassume.model.fit import Fit
from lmassume.model.remedies import Remedy
from lmassume.stats import influence
from lmassume.wording import figure, listed

FEW_ROWS = 30
_QUIET = {
    DESIGN: "The residuals show no clear dependence.",
    POINTS: "No row stands clearly apart, or passes a Cook's distance of 0.5.",
    MEAN: "No curve or interaction fits clearly better.",
    VARIANCE: "The spread is about even along each predictor and the fitted values.",
    SHAPE: "The errors are not clearly different from normal.",
}
_ADVICE = {
    DESIGN: "Plain standard errors assume independent rows, so they can be far off here.",
    POINTS: "Check such a row against its source. Being unusual is no reason to drop it: report both fits.",
    MEAN: "Change the formula first: until then the fit is too high in some places and too low in others.",
    VARIANCE: "The coefficients stay unbiased, but their intervals and the prediction intervals can mislead.",
    SHAPE: "This matters most for prediction intervals. With many rows, it hardly affects the coefficients' intervals.",
}


def _strongest_pull(fit: Fit) -> str:
    sizes = np.abs(np.nan_to_num(fit.dfbetas))
    row, term = divmod(int(sizes.argmax()), sizes.shape[1])
    pull = f"{figure(sizes.max())} standard errors"
    return f"Row {fit.sample.rows[row]} pulls hardest: it moves the coefficient of {fit.matrix.names[term]} by {pull}."


@dataclass(frozen=True)
class Diagnosis:
    subject: Subject
    remedy: Remedy | None = None

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.subject)

    @cached_property
    def _trials(self) -> Trials:
        return Trials(self.comparison.account)

    @cached_property
    def is_yes_or_no(self) -> bool:
        """Whether a linear model has been fitted to a response with two values."""
        return (
            self.subject.fit.family.has_noise
            and len(np.unique(self.subject.fit.regression.y)) == 2 < len(self.subject.y) - 4
        )

    @property
    def is_dependent(self) -> bool:
        """Whether methods that need independent rows are ruled out, by the residuals or by the design."""
        design, fit = self.subject.design, self.subject.fit
        has_groups = design.group is not None and design.group not in fit.formula.predictors
        return has_groups or bool(self.comparison.account.of(DESIGN)) or "rho" in fit.estimate.parameters

    @property
    def _is_overdispersed(self) -> bool:
        """Cook's distance takes the binomial variance on trust, and is then too large for every row."""
        return any(each.kind == "overdispersion" for each in self.comparison.account.allowed)

    def _is_handled(self, found: Explanation) -> bool:
        need = found.topic if found.topic != DESIGN else "series" if found.kind == "series" else "groups"
        return self.remedy is not None and need in self.remedy.covers

    def _remedies(self, found: Explanation) -> Iterator[Step]:
        """Only one remedy is in force at a time, so none is offered that would undo a more important one."""
        trials, is_grouped = self._trials, self.subject.groups is not None
        if found.topic == DESIGN and found.kind == "series":
            yield from trials.new_estimator(found, "gls")
            yield from trials.new_errors("newey-west")
        elif found.topic == DESIGN:
            yield from trials.new_errors("cluster")
            yield from trials.group_as_predictor(found)
        elif self.is_dependent:
            if found.topic == VARIANCE and is_grouped and not self.comparison.account.of(DESIGN):
                yield from trials.new_errors("cluster")
        elif found.topic == VARIANCE:
            yield from trials.new_errors("hc3")
            yield from trials.new_estimator(found, "wls")
        elif found.topic == SHAPE and not self.remedy and not self.comparison.account.of(VARIANCE):
            yield from trials.residual_quantiles()

    def _steps(self, found: Explanation) -> Iterator[Step]:
        if found.topic in {MEAN, VARIANCE, SHAPE}:
            yield from self._trials.new_formula(found)
        if not self._is_handled(found):
            yield from (step for step in self._remedies(found) if not self.remedy or step.remedy != self.remedy.slug)

    def _named(self, topic: str) -> Finding:
        comparison, subject = self.comparison, self.subject
        found = comparison.account.of(topic)
        described = [describe(each, subject) for each in found]
        texts, is_main = [each.text for each in described], found[0] is comparison.main
        if topic in {MEAN, VARIANCE} and (further := [way.name for each in found[1:] for way in each.along]):
            texts[1:] = [f"There is more of it along {listed(dict.fromkeys(further))}."]
        if is_main and (side_effects := comparison.explained):
            alone = len(found) == len(comparison.account.allowed)
            lead = "That also accounts" if alone else "With the other findings, that accounts"
            texts.append(f"{lead} for the signs under {listed(f'“{TITLES[each]}”' for each in side_effects)}.")
        if is_main and (rival := comparison.runner_up):
            texts.append(f"It is a close call: “{TITLES[rival.topic]}” fits these residuals nearly as well.")
        advice, is_handled = _ADVICE[topic], all(map(self._is_handled, found))
        if self.remedy and is_handled:
            advice = f"The remedy in force ({self.remedy.label}) allows for this. {self.remedy.limit}"
        first = next((each for each in found if not self._is_handled(each)), found[0])
        return Finding(
            topic,
            MAIN if is_main else ALSO,
            " ".join(filter(None, texts)),
            tuple(subject.positions[[row for each in found for row in each.rows]].tolist()),
            tuple(dict.fromkeys(name for each in found for name in each.terms)),
            advice,
            () if is_handled else tuple(islice(self._steps(first), 2)),
            described[0].alike,
            is_handled,
        )

    def _unnamed(self, topic: str) -> Finding:
        comparison, subject = self.comparison, self.subject
        first, last = comparison.at_first.get(topic), comparison.at_last.get(topic)
        if first and topic in comparison.explained:
            causes = listed(f"“{TITLES[each]}”" for each in dict.fromkeys(e.topic for e in comparison.account.allowed))
            found, status, ending = first, EXPLAINED, f"This goes away on allowing for {causes}."
        elif last and last.matters:  # The search stopped before it came to this one.
            found, status, ending = last, ALSO, "Look at it again once the other findings are dealt with."
        elif last and last.is_detected:
            found, status, ending = (
                last,
                SMALL,
                "With this many rows, even a fault too small to matter can be detected.",
            )
        elif not subject.fit.family.has_noise and topic in {VARIANCE, SHAPE} and first:
            return Finding(topic, QUIET, "The counts scatter about as much as independent trials would.")
        elif not subject.fit.family.has_noise and topic in {VARIANCE, SHAPE}:
            return Finding(topic, QUIET, "A logistic model assumes neither one variance nor normal errors.")
        elif first or topic == POINTS or (topic == MEAN and subject.fit.solution.df > FEW_ROWS / 3):
            doubt = f" With {subject.total} rows, only a large fault would show." if subject.total < FEW_ROWS else ""
            return Finding(topic, QUIET, _QUIET[topic] + doubt)
        else:
            return Finding(topic, UNKNOWN, "There are too few rows, or too few different predictor values, to look.")
        text, alike = describe(found, subject)
        rows = tuple(subject.positions[list(found.rows)].tolist())
        return Finding(topic, status, f"{text} {ending}", rows, found.terms, alike=alike)

    def _with_design(self, found: Finding) -> Finding:
        design, text = self.subject.design, found.text
        if not (design.group or design.in_order):
            text = (
                "Independence rests on how the data were collected: say if rows are in time order, or come in groups."
            )
            found = replace(found, alike=Alike("hidden", "confounder"))
        elif design.is_guessed:
            text += (
                f" You have not said that {design.group} marks groups. If it does, these are repeated measures; if "
                "not, it may be a missing predictor."
            )
        elif found.status == QUIET and design.group and self.is_dependent:
            text += " As the rows come in groups, standard errors that allow for that are still the safe choice."
        return replace(found, text=text if found.needs_attention else f"{text} {SAMPLING[design.sampling][1]}")

    def _with_influence(self, found: Finding) -> Finding:
        """A row can sway the fit without lying far from it."""
        subject, whole, account = self.subject, self.subject.whole, self.comparison.account
        alone = np.flatnonzero(whole.hat == 1).tolist()
        pulling = (
            influence.pulling_together(whole.solution, whole.cooks_distance)
            if whole.solution.df > 2 and not self._is_overdispersed
            else []
        )
        rows, texts, status = tuple(dict.fromkeys([*found.rows, *alone, *pulling])), [], found.status
        if pulling:
            distance = figure(float(whole.cooks_distance[pulling[0]]))
            texts.append(
                f"The fit leans heavily on {rows_in_words(subject, pulling)} (Cook's distance "
                f"{'up to ' if pulling[1:] else ''}{distance})."
            )
            remaining = np.nan_to_num(influence.cooks_distance(account.solution))[np.isin(subject.positions, pulling)]
            if status not in {MAIN, ALSO, EXPLAINED}:
                persists = not account.allowed or (
                    not account.of(MEAN) and not account.is_exhausted and (remaining > 1).any()
                )
                status = ALSO if persists else EXPLAINED
        if alone:
            named = rows_in_words(subject, alone)
            texts.append(f"Part of the fit rests on {named} alone (leverage one), and nothing can check it.")
            status = MAIN if status == MAIN or not self.comparison.main else ALSO
        found = replace(
            found,
            status=status,
            rows=rows,
            text=" ".join(texts if found.status == QUIET and texts else [found.text, *texts]),
        )
        if found.status == QUIET and whole.solution.df > 2 and "rho" not in whole.estimate.parameters:
            found = replace(found, text=f"{found.text} {_strongest_pull(whole)}")
        if not found.needs_attention:
            return found
        alike = found.alike or Alike("leverage", "influential")
        return replace(found, advice=_ADVICE[POINTS], steps=tuple(self._trials.without(list(rows))), alike=alike)

    def _for_yes_or_no(self, found: Finding) -> Finding:
        if found.topic == SHAPE:
            name = self.subject.fit.formula.response.text
            text = f"{name} has only two values, so its errors can be neither normal nor equally spread."
            advice = "A yes/no response needs another kind of model."
            return Finding(SHAPE, MAIN, text, advice=advice, steps=tuple(self._trials.logistic()))
        if found.topic == DESIGN:
            return replace(found, status=ALSO) if found.status == MAIN else found
        return Finding(found.topic, UNKNOWN, "This cannot be judged until the model suits a yes/no response.")

    @cached_property
    def findings(self) -> list[Finding]:
        """The most pressing first."""
        if flaw := self.subject.whole.flaw:
            return [Finding(topic, UNKNOWN, flaw.note) for topic in TITLES]
        found = {
            topic: (self._named if self.comparison.account.of(topic) else self._unnamed)(topic) for topic in _QUIET
        }
        found |= {DESIGN: self._with_design(found[DESIGN]), POINTS: self._with_influence(found[POINTS])}
        if hint := response_hint(self.subject):
            named = [topic for topic in (VARIANCE, SHAPE, MEAN) if self.comparison.account.of(topic)]
            if named or self.subject.y.min() == 0:
                own = found[next(iter(named), VARIANCE)]
                found[own.topic] = replace(own, text=f"{own.text} {hint}")
        every = [self._for_yes_or_no(each) if self.is_yes_or_no else each for each in found.values()]
        return sorted(
            [*every, collinearity(self.subject)],
            key=lambda each: list(STATUSES).index(each.status),
        )

    def finding(self, topic: str) -> Finding:
        return next(each for each in self.findings if each.topic == topic)

    @property
    def flagged(self) -> list[int]:
        """Positions in the whole fit."""
        return list(self.finding(POINTS).rows)

    @property
    def note(self) -> str:
        if (examined := len(self.subject.positions)) < self.subject.total:
            return f"The diagnosis examined {examined:,} of the {self.subject.total:,} rows, any wild ones included."
        return ""
