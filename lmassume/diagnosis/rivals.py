"""For each topic, the likeliest explanation of what an account leaves over."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np
from scipy import special

from lmassume.diagnosis.account import (
    DESIGN,
    MEAN,
    POINTS,
    SHAPE,
    VARIANCE,
    Account,
    Explanation,
    evidence_of,
    indicators,
)
from lmassume.diagnosis.subject import Direction, Subject
from lmassume.errors import InputError
from lmassume.model.fit import Fit
from lmassume.stats import error_patterns, influence
from lmassume.stats.arrays import Array, column, group_means, ratio, standardise, sum_of_squares
from lmassume.stats.least_squares import orthogonalise, solve
from lmassume.stats.shape import excess_kurtosis, gain_over_normal, skewness

# Below these a fault is called small: a share of the residuals' variance, a ratio of SDs, a correlation.
LARGE_SHARE, LARGE_RATIO, LARGE_CORRELATION = 0.03, 1.5, 0.15
MOST_ROWS, MOST_CROSSED, MOST_LEVELS, FEWEST_GROUPS = 20, 12, 12, 8
# How many of a curve's columns make a quadratic, a cubic and a spline, and how many tries each counts as.
_CURVE_ENDS, _CURVE_TRIES = np.array([0, 1, 5]), np.array([1.5, 3, 4])


def _curve(direction: Direction) -> list[Array]:
    z = direction.scaled
    pieces = [np.maximum(z - knot, 0) for knot in np.quantile(z, [0.2, 0.4, 0.6, 0.8])]
    return [z * z, z * z * z, *(piece * piece * piece for piece in pieces)]


def _added(
    account: Account, kind: str, rivals: Sequence[tuple[tuple[Direction, ...], list[Array]]], tries: float
) -> Iterator[Explanation]:
    """The best of these sets of columns, which are of one length."""
    if not rivals:
        return
    gains, df, shares = account.gains(account.widened(np.array([columns for _, columns in rivals])))
    ends, own_tries = (_CURVE_ENDS, _CURVE_TRIES) if kind == "bend" else (np.array([df.shape[1] - 1]), 1)
    # The fitted values tell a student less than a predictor does, so they must do better.
    vagueness = np.array([1 if all(each.node for each in along) else 4 for along, _ in rivals])
    evidence = evidence_of(gains[:, ends], df[:, ends], np.log(tries * own_tries * column(vagueness)))
    best, form = np.unravel_index(evidence.argmax(), evidence.shape)
    (along, columns), share = rivals[int(best)], float(shares[best, ends[form]])
    yield Explanation(MEAN, kind, evidence.max(), share, share > LARGE_SHARE, along, columns[: ends[form] + 1])


def mean(account: Account) -> Iterator[Explanation]:
    subject = account.subject
    bendable = [each for each in subject.numeric if each.distinct > 2]
    yield from _added(account, "bend", [((each,), _curve(each)) for each in bendable], len(bendable))
    logs = [((each,), [np.log(each.values)]) for each in bendable if each.node and each.takes_logs]
    yield from _added(account, "logarithm", logs, 3 * len(bendable))
    if not subject.fit.regression.intercept:
        yield from _added(account, "constant", [((), [np.ones(len(subject.y))])], 1)
    crossed = [each for each in subject.predictors if len(each.columns) < MOST_LEVELS][:MOST_CROSSED]
    pairs = [(pair, [a * b for a in pair[0].columns for b in pair[1].columns]) for pair in combinations(crossed, 2)]
    for width in {len(columns) for _, columns in pairs if len(columns) <= 2 * MOST_LEVELS}:
        yield from _added(account, "interaction", [each for each in pairs if len(each[1]) == width], 3 * len(pairs))


def _spread_rivals(subject: Subject) -> Iterator[tuple[str, list[Direction], list[Array], float]]:
    """Each is a kind, its directions, their columns as a batch, and how many tries it counts as."""
    numeric = subject.numeric
    if numeric:
        z = np.array([each.scaled for each in numeric])
        yield "trend", numeric, [z], 1.5
        yield "curve", numeric, [z, z * z], 5
        yield "curve", numeric, [z, np.abs(z)], 5
    if positive := [each for each in numeric if each.takes_logs]:
        logs = standardise(np.log([each.values for each in positive]))
        yield "trend", positive, [logs], 3
        yield "curve", positive, [logs, logs * logs], 8
    for each in subject.predictors:
        if each.is_factor and each.distinct <= 2 * MOST_LEVELS and np.bincount(each.values).min() > 2:
            yield "levels", [each], [values[None] for values in each.columns], 1


def variance(account: Account) -> Iterator[Explanation]:
    solution, subject, screened = account.solution, account.subject, []
    count = len(subject.numeric) + sum(each.is_factor for each in subject.predictors)
    for kind, directions, columns, tries in _spread_rivals(subject):
        basis = orthogonalise(columns, solution.n)
        logs, gains = error_patterns.log_variances(solution, basis)
        evidence = evidence_of(gains, basis.rank - 1, np.log(tries * count))
        best = int(evidence.argmax())
        screened.append((evidence[best], kind, directions[best], [each[best] for each in columns], logs[best], tries))
    if not screened:
        return
    _, kind, direction, columns, logs, tries = max(screened, key=lambda each: each[0])
    basis = orthogonalise(columns, solution.n)
    spread, gain, refit = error_patterns.fit_spread(solution, basis, logs)
    # Long tails mimic unequal variance, so the gain is scaled down by those that remain, as in Koenker's test.
    remaining = account.free_residuals if account.of(SHAPE) else refit.residuals[solution.basis.hat < 1]
    gain /= max(1, 1 + float(excess_kurtosis(remaining)) / 2)
    low, high = np.quantile(spread.sd, [0, 1] if direction.is_factor else [0.02, 0.98])
    strength = float(evidence_of(gain, basis.rank - 1, np.log(tries * count)))
    yield Explanation(
        VARIANCE, kind, strength, np.log(high / low), high / low > LARGE_RATIO, (direction,), pattern=spread
    )


def shape(account: Account) -> Iterator[Explanation]:
    residuals = account.free_residuals
    skew, kurtosis = float(skewness(residuals)), float(excess_kurtosis(residuals))
    evidence = float(evidence_of(gain_over_normal(residuals), 2, np.log(3)))
    size = max(abs(skew) / 0.5, abs(kurtosis) / 0.8)
    yield Explanation(SHAPE, "shape", evidence, size, size > 1, residuals=residuals)


def _shift_evidence(account: Account, rows: Array) -> tuple[Array, Array]:
    """And the share explained, for the first one, two and so on of these rows. Any set of as many is a try."""
    gains, df, shares = account.gains(account.widened(indicators(rows, account.solution.n)))
    count, n = np.arange(1, rows.shape[-1] + 1), account.subject.total
    sets = special.gammaln(n + 1) - special.gammaln(count + 1) - special.gammaln(n - count + 1)
    return evidence_of(gains, df, sets + np.log(count) + (count - 1) / 2), shares


def points(account: Account) -> Iterator[Explanation]:
    solution = account.solution
    most = int(np.clip(solution.df // 3, 1, MOST_ROWS))
    sizes = np.stack([np.abs(influence.standardised_residuals(solution)), influence.distances_from_the_bulk(solution)])
    suspects = np.argsort(-np.where(solution.basis.hat < 1, sizes, -1))[:, :most]
    evidence = _shift_evidence(account, suspects)[0]
    order, last = np.unravel_index(evidence.argmax(), evidence.shape)
    rows = suspects[order, : last + 1]
    wider = account.widened(indicators(rows, solution.n))
    variances = sum_of_squares(wider.basis.loadings(np.eye(len(rows))))
    shifts = np.abs(ratio(np.nan_to_num(wider.coefficients), np.sqrt(variances), 0))
    sigma = max(np.sqrt(wider.rss / max(1, solution.df - len(rows))), 1e-9 * solution.sigma)
    # An ordinary row can come before an odd one in the search.
    kept = np.argsort(-shifts)[: max(1, (shifts > 2.5 * sigma).sum())]
    gap = ratio(shifts[kept].min(), np.abs(wider.residuals).max(), np.inf)
    if account.of(SHAPE) and gap < 3:
        return  # They are the tail of that shape, and do not stand apart from it.
    evidence, shares = _shift_evidence(account, rows[kept])
    moved = sum_of_squares(solution.basis.vectors @ np.nan_to_num(wider.coefficients @ indicators(rows, solution.n)))
    is_one_sided = 1 < len(kept) == abs(np.sign(wider.coefficients[kept]).sum())
    kind = "apart" if is_one_sided and gap > 2 else "scattered"
    examined = solution.n / account.subject.total
    is_large = bool(examined * shares[-1] > LARGE_SHARE or examined * moved > sigma**2)
    yield Explanation(POINTS, kind, evidence[-1], shifts.max() / sigma, is_large, rows=tuple(rows[kept].tolist()))


def _sharing(account: Account, groups: Array) -> Iterator[Explanation]:
    solution, subject = account.solution, account.subject
    rivals: list[tuple[tuple[Direction, ...], Array, float]] = [((), np.ones(solution.n), 1)]
    slopes = [(each, each.scaled - group_means(each.scaled, groups)[groups]) for each in subject.numeric if each.node]
    if (slopes := [each for each in slopes if each[1].std() > 1e-6]) and subject.group_count >= FEWEST_GROUPS:
        direction, within = max(slopes, key=lambda each: error_patterns.rough_share(solution, groups, each[1]))
        rivals.append(((direction,), standardise(within), 2 * len(slopes)))
    for along, values, tries in rivals:
        shared, gain = error_patterns.fit_share(solution, groups, values)
        correlation = float(shared.variance / (1 + shared.variance))
        is_large = correlation * (subject.total / subject.group_count - 1) > LARGE_CORRELATION
        evidence = float(evidence_of(gain, 1, np.log(tries)))
        yield Explanation(
            DESIGN, "slopes" if along else "groups", evidence, correlation, is_large, along, pattern=shared
        )


def design(account: Account) -> Iterator[Explanation]:
    subject = account.subject
    if subject.groups is not None:
        yield from _sharing(account, subject.groups)
    if subject.design.in_order:
        series = {"series": np.cumsum(np.diff(subject.positions, prepend=0) > 1), "series in groups": subject.groups}
        for kind, numbers in series.items():
            if numbers is not None:
                carried, gain = error_patterns.fit_carry(account.solution, numbers)
                rho, evidence = float(carried.rho), float(evidence_of(gain, 1, 0))
                yield Explanation(DESIGN, kind, evidence, rho, abs(rho) > LARGE_CORRELATION, pattern=carried)


def _dispersion(fit: Fit) -> float:
    """Of counts of successes, beside the binomial's. A single yes or no cannot show any."""
    has_trials = fit.regression.weights is not None and (fit.regression.y % 1).any()
    return float(fit.solution.sigma**2) if has_trials else 1.0


def overdispersion(account: Account) -> Iterator[Explanation]:
    if _dispersion(account.subject.fit) != 1:
        solution, times = account.solution, float(account.solution.sigma)
        evidence = float(evidence_of(solution.rss, solution.df, 0))
        yield Explanation(VARIANCE, "overdispersion", evidence, np.log(times), times**2 > LARGE_RATIO)


def surprising_outcome(account: Account) -> Iterator[Explanation]:
    """The row that sways a logistic fit most, judged by a fit without it."""
    fit = account.subject.fit
    row = int(np.nan_to_num(fit.cooks_distance).argmax())
    with suppress(InputError):
        rest = fit.model.fit(fit.sample.take(np.delete(np.arange(fit.sample.n), row)))
        fall = float(fit.estimate.parameters["deviance"] - rest.estimate.parameters["deviance"])
        gain = max(fall, 0) / max(1, _dispersion(rest))
        evidence = float(evidence_of(gain, 1, np.log(account.subject.total)))
        if not rest.flaw:
            yield Explanation(POINTS, "outcome", evidence, gain**0.5, fit.cooks_distance[row] > 0.1, rows=(row,))


_LOGISTIC_RIVALS = {DESIGN: design, POINTS: surprising_outcome, MEAN: mean, VARIANCE: overdispersion}
RIVALS: dict[str, Callable[[Account], Iterator[Explanation]]] = {
    DESIGN: design,
    POINTS: points,
    MEAN: mean,
    VARIANCE: variance,
    SHAPE: shape,
}


def evidence_for_logs(subject: Subject) -> float:
    """Of the response, and perhaps of the columns that span a wide range too."""
    fit, y = subject.fit, subject.y
    if not (fit.family.has_noise and fit.regression.intercept and fit.formula.response.kind == "name" and y.min() > 0):
        return -np.inf
    columns = fit.regression.columns
    logged = [np.log(each) if 0 < 3 * each.min() < each.max() else each for each in columns]
    rss = min(float(solve(each, np.log(y), whiten=fit.solution.basis.whiten).rss) for each in (columns, logged))
    gain = fit.solution.df * (np.log(fit.solution.rss / max(rss, 1e-300)) - 2 * np.log(y).mean())
    return float(evidence_of(gain, 1, np.log(2)))


def _rivals_of(subject: Subject) -> Mapping[str, Callable[[Account], Iterator[Explanation]]]:
    return RIVALS if subject.fit.family.has_noise else _LOGISTIC_RIVALS


def topics_of(subject: Subject) -> list[str]:
    return list(_rivals_of(subject))


def likeliest(account: Account, topic: str) -> Explanation | None:
    """None if there is nothing to try, or too little left to explain."""
    if account.is_exhausted:
        return None
    found = [each for each in _rivals_of(account.subject)[topic](account) if each.evidence > -np.inf]
    return max(found, key=lambda each: (each.matters, each.evidence), default=None)
