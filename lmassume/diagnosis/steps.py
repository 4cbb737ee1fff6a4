"""Next steps. Each candidate is fitted, and is offered only if it is seen to help."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lmassume.diagnosis.account import DESIGN, MEAN, POINTS, SHAPE, VARIANCE, Account, Explanation
from lmassume.diagnosis.rivals import FEWEST_GROUPS, likeliest
from lmassume.diagnosis.subject import Direction
from lmassume.errors import InputError
from lmassume.formula.grammar import Node, call, combine, number, variable
from lmassume.formula.terms import Formula
from lmassume.formula.variables import name_rows
from lmassume.model.families import LOGISTIC
from lmassume.model.fit import Fit, Model
from lmassume.model.remedies import REMEDIES
from lmassume.stats.arrays import Array, ratio
from lmassume.stats.inference import t_quantile
from lmassume.wording import figure, percent

Candidates = Iterator[tuple[str, Formula]]
# A gain in BIC that leaves no real doubt.
DECISIVE = 10


@dataclass(frozen=True)
class Step:
    """One change to the model: its formula, its remedy, or the rows to compare without."""

    label: str
    # What happened when it was tried.
    result: str
    formula: str = ""
    family: str = ""
    remedy: str = ""
    column: str = ""
    rows: tuple[object, ...] = ()

    def __str__(self) -> str:
        how = self.formula or (self.remedy and f"remedy “{self.remedy}”")
        return f"{self.label}{f' ({how})' if how else ''}. {self.result}"


def _power(node: Node, exponent: int) -> Node:
    return call("I", combine("^", node, number(exponent)))


def _wrapped(formula: Formula, nodes: list[Node], function: str, *arguments: Node) -> Formula:
    return formula.with_variables(lambda node: call(function, node, *arguments) if node in nodes else node)


def _bent(formula: Formula, direction: Direction) -> Candidates:
    if (node := direction.node) is None or direction.distinct < 3:
        return
    if node.kind == "name":
        yield f"Take the log of {direction.name}", _wrapped(formula, [node], "log")
    yield f"Add the square of {direction.name}", formula.plus(_power(node, 2))
    yield f"Fit a cubic in {direction.name}", formula.plus(_power(node, 2)).plus(_power(node, 3))
    yield f"Fit a spline in {direction.name}", _wrapped(formula, [node], "ns", number(6))


def _misfit(account: Account) -> float:
    """BIC, up to a constant."""
    fit, solution = account.subject.fit, account.solution
    cost = float(solution.basis.rank * np.log(solution.n))
    if not fit.family.has_noise:
        return float(fit.estimate.parameters["deviance"]) + cost
    cost += sum(float(each.log_determinant) for each in account.patterns)
    return float(solution.n * np.log(max(float(solution.rss), 1e-300))) + cost


def _standard_errors(fit: Fit) -> Array:
    return fit.uncertainty.standard_error(fit.solution.basis.loadings(np.eye(len(fit.matrix.names))))


def _slopes(fit: Fit) -> Array:
    """Which coefficients are worth a mention."""
    kept = fit.solution.basis.kept.copy()
    kept[0] &= not (fit.regression.intercept and kept.sum() > 1)
    return kept


@dataclass(frozen=True)
class Trials:
    account: Account

    @property
    def fit(self) -> Fit:
        return self.account.subject.fit

    @cached_property
    def _model(self) -> Model:
        """With any power written into the formula, and plain standard errors."""
        return replace(self.fit.model, formula=self.fit.formula, power=None, uncertainty=None)

    def _rescaled(self) -> Candidates:
        formula = self._model.formula
        if formula.response.kind != "name" or formula.offsets or not self.fit.family.has_noise:
            return
        name, logged = formula.response.name, replace(formula, response=call("log", formula.response))
        yield f"Take the log of {name}", logged
        yield f"Take the square root of {name}", replace(formula, response=call("sqrt", formula.response))
        plain = [each for each in self.account.subject.numeric if each.node and each.node.kind == "name"]
        if nodes := [each.node for each in plain if each.node and each.distinct > 2 and each.values.min() > 0]:
            yield (
                f"Take logs of {'both' if len(formula.variables) == 1 else 'both sides'}",
                _wrapped(logged, nodes, "log"),
            )

    def _reshaped(self, found: Explanation) -> Candidates:
        formula, nodes = self._model.formula, [each.node for each in found.along if each.node]
        if found.kind == "constant":
            yield "Put the intercept back", replace(formula, intercept=True)
        elif found.kind == "interaction":
            yield f"Let the effect of {found.along[0].name} depend on {found.along[1].name}", formula.plus(*nodes)
        else:
            for direction in found.along if nodes else self.account.subject.numeric[:3]:
                yield from _bent(formula, direction)

    def _account_of(self, fit: Fit, found: Explanation, is_rescaled: bool) -> Account:
        """With the other findings still allowed for, where they keep their meaning."""
        topics = {DESIGN, POINTS} if is_rescaled else {DESIGN, POINTS, MEAN, VARIANCE, SHAPE}
        others = tuple(each for each in self.account.allowed if each.topic in topics - {found.topic})
        return Account(self.account.subject.refitted(fit), others)

    def _is_rescaled(self, fit: Fit) -> bool:
        return fit.formula.response != self._model.formula.response

    def _gain(self, found: Explanation, fit: Fit) -> float:
        """In BIC on the response's own scale, so that a logarithm or a root can be set against it."""
        is_rescaled, y = self._is_rescaled(fit), self.fit.regression.y
        before, after = (_misfit(self._account_of(each, found, is_rescaled)) for each in (self.fit, fit))
        if not is_rescaled:
            return before - after
        # A root's slope at zero is infinite, so part of a step from zero stands in.
        slopes = 1 / y if fit.formula.response.name == "log" else 0.5 / np.sqrt(np.maximum(y, y[y > 0].min() / 4))
        changed = len(set(fit.formula.terms) - set(self._model.formula.terms))
        return float(before - after + 2 * np.log(slopes).sum() - 2 * changed)

    def _outcome(self, found: Explanation, fit: Fit, gain: float = 0) -> str:
        """In words, or empty if a new fault appears, or this one neither halves nor gives way to a far better fit."""
        account = self._account_of(fit, found, is_rescaled := self._is_rescaled(fit))
        for topic in (MEAN, VARIANCE) if is_rescaled else ():
            if not self.account.of(topic) and (new := likeliest(account, topic)) and new.matters:
                return ""
        left = likeliest(account, found.topic)
        if not (left and left.matters):
            return "When tried, it left no clear sign of this."
        size = abs(left.size)
        if found.topic == MEAN and not is_rescaled:  # Its size is a share of residuals that have shrunk.
            size *= float(account.solution.rss / self._account_of(self.fit, found, is_rescaled).solution.rss)
        is_elsewhere = found.topic == MEAN and found.terms and left.terms and left.terms != found.terms
        if size < abs(found.size) / 2 or (is_elsewhere and left.evidence < found.evidence):
            return "When tried, it took most of this away."
        is_far_better = found.topic == MEAN and gain > DECISIVE
        return "When tried, it fitted far better, although some of this remains." if is_far_better else ""

    def new_formula(self, found: Explanation) -> Iterator[Step]:
        """The best that helps."""
        fitted = []
        for label, formula in [*(self._reshaped(found) if found.topic == MEAN else ()), *self._rescaled()]:
            with suppress(InputError):
                fit = replace(self._model, formula=formula).fit(self.fit.sample)
                if formula != self._model.formula and fit.solution.df > 1 and (gain := self._gain(found, fit)) > 0:
                    fitted.append((gain, label, fit))
        for gain, label, fit in sorted(fitted, key=lambda each: -each[0])[:3]:
            if result := self._outcome(found, fit, gain):
                yield Step(label, result, formula=str(fit.formula))
                return

    def _remedied(self, slug: str, fit: Fit) -> Fit:
        plain = replace(fit.model, estimator=None, uncertainty=None)
        return REMEDIES[slug].apply(plain, fit.sample, self.account.subject.design.group).fit(fit.sample)

    def new_estimator(self, found: Explanation, slug: str) -> Iterator[Step]:
        with suppress(InputError):
            if result := self._outcome(found, self._remedied(slug, self.fit)):
                yield Step(f"Use {REMEDIES[slug].in_a_sentence}", result, remedy=slug)

    @cached_property
    def _true_errors(self) -> Array:
        """How much each coefficient varies when the errors follow the account."""
        account, basis = self.account, self.fit.solution.basis
        errors = account.colour(np.random.default_rng(0).standard_normal((400, self.fit.sample.n)))
        estimates = basis.whiten(errors) @ basis.vectors.T @ basis.loadings(np.eye(len(basis.kept))).T
        return np.asarray(account.solution.sigma * estimates.std(0))

    def new_errors(self, slug: str) -> Iterator[Step]:
        """If they bring the most misleading standard error nearer to the truth."""
        subject, fit = self.account.subject, self.fit
        if fit.model.estimator or (slug == "cluster" and subject.group_count < FEWEST_GROUPS):
            return
        plain = replace(fit, model=replace(fit.model, uncertainty=None))
        with suppress(InputError):
            before, after = (
                np.abs(np.log(ratio(_standard_errors(each), self._true_errors, 1))) * _slopes(fit)
                for each in (plain, self._remedied(slug, fit))
            )
            if before[worst := int(before.argmax())] > 0.1 and after[worst] < 0.7 * before[worst]:
                change = _standard_errors(self._remedied(slug, fit))[worst] / _standard_errors(plain)[worst]
                result = (
                    f"When tried, the standard error of {fit.matrix.names[worst]} became {figure(change)} times as "
                    "large, which is nearer the truth. Prediction intervals are not mended."
                )
                column = subject.design.group if slug == "cluster" else None
                yield Step(f"Use {REMEDIES[slug].in_a_sentence}", result, remedy=slug, column=column or "")

    def group_as_predictor(self, found: Explanation) -> Iterator[Step]:
        """For too few groups to cluster by."""
        subject = self.account.subject
        if not subject.design.group or subject.group_count >= FEWEST_GROUPS:
            return
        node = variable(subject.design.group)
        node = call("factor", node) if subject.design.group_is_numeric else node
        with suppress(InputError):
            fit = replace(self._model, formula=self._model.formula.plus(node)).fit(self.fit.sample)
            if result := self._outcome(found, fit):
                yield Step(f"Add {subject.design.group} as a predictor", result, formula=str(fit.formula))

    def residual_quantiles(self) -> Iterator[Step]:
        fit = self.fit
        reach = t_quantile(0.95, fit.solution.df) * fit.solution.sigma
        below, above = float((fit.residuals < -reach).mean()), float((fit.residuals > reach).mean())
        if fit.sample.n >= 40 and max(abs(below - 0.025), abs(above - 0.025)) > 0.015:
            result = (
                f"A normal 95% prediction interval leaves {percent(below)} of your rows below it and {percent(above)} "
                "above; the residuals' own quantiles leave about 2.5% on each side."
            )
            yield Step("Predict from the residuals' quantiles", result, remedy="quantile-prediction")

    def without(self, rows: list[int]) -> Iterator[Step]:
        """The rows are positions in the whole fit."""
        whole = self.account.subject.whole
        labels, kept = whole.sample.rows[rows], np.delete(np.arange(whole.sample.n), rows)
        with suppress(InputError):
            refit = replace(whole.model, uncertainty=None).fit(whole.sample.take(kept))
            after = dict(zip(refit.matrix.names, refit.solution.coefficients, strict=True))
            now, then = whole.solution.coefficients, np.array([after.get(name, np.nan) for name in whole.matrix.names])
            errors = _standard_errors(replace(whole, model=refit.model))
            moves = np.nan_to_num(ratio(np.abs(then - now), errors), nan=np.inf)
            name = whole.matrix.names[worst := int(np.where(_slopes(whole), moves, -1).argmax())]
            result = (
                f"When tried, the coefficient of {name} went from {figure(now[worst], 3)} to {figure(then[worst], 3)}."
            )
            if np.isnan(then[worst]):
                result = f"When tried, {name} could not be estimated at all."
            named = name_rows(whole.sample.rows, rows)
            yield Step(f"Compare the fit without {named}", result, rows=tuple(labels.tolist()))

    def logistic(self) -> Iterator[Step]:
        formula = self._model.formula
        if set(self.fit.regression.y) != {0, 1}:
            formula = replace(formula, response=call("factor", formula.response))
        with suppress(InputError):
            if not Model(formula, LOGISTIC, self._model.weights).fit(self.fit.sample).flaw:
                result = "When tried, it worked: it predicts a chance between 0 and 1 for every row."
                yield Step("Fit a logistic model", result, formula=str(formula), family=LOGISTIC.slug)
