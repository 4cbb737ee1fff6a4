"""The two kinds of response: a measurement, and a yes or no."""

from dataclasses import replace

import numpy as np
from scipy import special

from lmassume.errors import InputError
from lmassume.formula.grammar import Node
from lmassume.model.fit import Family, Fit, Flaw
from lmassume.model.response import Response, measurements, successes
from lmassume.model.sample import Sample
from lmassume.stats import influence
from lmassume.stats.arrays import Array, ratio, sum_of_squares
from lmassume.stats.estimators import Estimate, Regression, least_squares
from lmassume.stats.logistic import deviances, is_separated, logistic, probability


def _weights(fit: Fit) -> Array:
    return np.ones(fit.sample.n) if fit.regression.weights is None else fit.regression.weights


def _criteria(fit: Fit, log_likelihood: float, parameters: int) -> dict[str, float]:
    return {
        "logLik": log_likelihood,
        "AIC": 2 * parameters - 2 * log_likelihood,
        "BIC": np.log(fit.sample.n) * parameters - 2 * log_likelihood,
    }


def _overall_test(fit: Fit) -> tuple[float, float]:
    """That every slope is zero, by the model's own standard errors."""
    basis = fit.solution.basis
    slopes = np.flatnonzero(basis.kept)[int(fit.regression.intercept) :]
    if fit.flaw:
        return np.nan, np.nan
    statistic, p_value = fit.uncertainty.wald_test(fit.solution.effects, slopes)
    if len(slopes) == 1:  # Then it is that slope's own test, which may be a resampled one.
        row = np.eye(len(basis.kept))[slopes]
        p_value = fit.uncertainty.p_value(basis.loadings(row), fit.solution.at(row)).item()
    return statistic, p_value


class _Linear(Family):
    slug, label, test_letter = "gaussian", "Linear", "t"
    r_function, r_options = "lm", ()
    has_noise = True

    def response(self, node: Node, sample: Sample, weights: Array | None) -> Response:
        return Response(measurements(node, sample), weights)

    def estimate(self, regression: Regression) -> Estimate:
        return least_squares(regression)

    def mean(self, linear: Array) -> Array:
        return linear

    def outcomes(self, linear: Array, errors: Array, noise: float) -> Array:
        return np.asarray(linear + noise * errors)

    def residuals(self, fit: Fit) -> Array:
        return fit.solution.residuals

    def standardised(self, fit: Fit) -> Array:
        if fit.estimate.robust_scale is not None:
            return ratio(fit.residuals, fit.estimate.robust_scale)
        return influence.standardised_residuals(fit.solution)

    def summary_residuals(self, fit: Fit) -> tuple[str, Array]:
        return "Weighted Residuals" if fit.is_weighted else "Residuals", fit.residuals

    def row_measures(self, fit: Fit) -> dict[str, Array]:
        return {
            ".fitted": fit.fitted,
            ".resid": fit.regression.y - fit.fitted if fit.is_weighted else fit.residuals,
            ".hat": fit.hat,
            ".sigma": np.where(fit.is_robust, np.nan, influence.leave_one_out_sigma(fit.solution)),
            ".cooksd": fit.cooks_distance,
            ".std.resid": fit.standardised,
            ".stud.resid": fit.studentised,
        }

    def model_measures(self, fit: Fit) -> dict[str, float]:
        solution, n, constant = fit.solution, fit.sample.n, int(fit.regression.intercept)
        terms = int(solution.basis.rank) - constant
        explained = sum_of_squares(solution.effects[constant:])
        varies = explained + solution.rss > 1e-26 * sum_of_squares(solution.effects)
        r_squared = ratio(explained, explained + solution.rss) if varies else np.nan
        rss = np.nan if solution.exact else float(solution.rss)
        log_likelihood = (np.log(_weights(fit)).sum() - n * (np.log(2 * np.pi * rss / n) + 1)) / 2
        # These figures are defined for least squares with known weights.
        is_plain = fit.model.estimator is None
        statistic, p_value = _overall_test(fit) if is_plain else (np.nan, np.nan)
        row = {
            "r.squared": r_squared,
            "adj.r.squared": 1 - (1 - r_squared) * ratio(n - constant, solution.df),
            "sigma": solution.sigma,
            "statistic": statistic,
            "p.value": p_value,
            "df": terms,
            **_criteria(fit, log_likelihood, terms + constant + 1),
            "deviance": solution.rss,
        }
        if not is_plain:
            row = dict.fromkeys(row, np.nan) | {"df": terms, "sigma": solution.sigma if fit.is_weighted else np.nan}
        return {name: np.asarray(value).item() for name, value in row.items()}

    def flaw(self, fit: Fit) -> Flaw | None:
        note = "The model fits every row exactly, so there are no standard errors, tests or diagnostics."
        return Flaw(note, has_estimates=True) if fit.solution.exact else None


class _Logistic(Family):
    slug, label, test_letter = "binomial", "Logistic", "z"
    r_function, r_options = "glm", ("family = binomial",)
    has_noise = False

    def response(self, node: Node, sample: Sample, weights: Array | None) -> Response:
        return successes(node, sample, weights)

    def estimate(self, regression: Regression) -> Estimate:
        return logistic(regression)

    def mean(self, linear: Array) -> Array:
        return probability(linear)

    def outcomes(self, linear: Array, errors: Array, noise: float) -> Array:
        """A success is a normal error below its threshold, so dependence leaves each row's own chance unchanged."""
        return np.asarray(1.0 * (special.ndtr(errors) < probability(linear)))

    def residuals(self, fit: Fit) -> Array:
        chance = probability(fit.fitted)
        return np.asarray((fit.regression.y - chance) / np.sqrt(chance * (1 - chance) / _weights(fit)))

    def standardised(self, fit: Fit) -> Array:
        return ratio(fit.residuals, np.sqrt(1 - fit.hat))

    def summary_residuals(self, fit: Fit) -> tuple[str, Array]:
        share, chance = fit.regression.y, probability(fit.fitted)
        sizes = np.sqrt(np.maximum(deviances(share, _weights(fit), chance), 0))
        return "Deviance Residuals", np.sign(share - chance) * sizes

    def row_measures(self, fit: Fit) -> dict[str, Array]:
        residuals = self.summary_residuals(fit)[1]
        return {
            ".fitted": fit.fitted,
            ".resid": residuals,
            ".hat": fit.hat,
            ".cooksd": fit.cooks_distance,
            ".std.resid": ratio(residuals, np.sqrt(1 - fit.hat)),
        }

    def model_measures(self, fit: Fit) -> dict[str, float]:
        share, trials, chance = fit.regression.y, _weights(fit), probability(fit.fitted)
        made, missed = share * trials, (1 - share) * trials
        ways = special.gammaln(trials + 1) - special.gammaln(made + 1) - special.gammaln(missed + 1)
        log_likelihood = (ways + made * np.log(chance) + missed * np.log1p(-chance)).sum()
        null: Array | float = np.average(share, weights=trials) if fit.regression.intercept else 0.5
        if fit.formula.offsets:
            alone = (
                logistic(replace(fit.regression, columns=[])).solution.coefficients if fit.regression.intercept else 0
            )
            null = probability(np.asarray(alone + fit.regression.offset))
        return {
            "null.deviance": deviances(share, trials, np.asarray(null)).sum(),
            "df.null": fit.sample.n - fit.regression.intercept,
            **_criteria(fit, log_likelihood, int(fit.solution.basis.rank)),
            "deviance": float(fit.estimate.parameters["deviance"]),
        }

    def flaw(self, fit: Fit) -> Flaw | None:
        note = (
            "The data are separated: the predictors split some outcomes perfectly, so the best coefficients are "
            "infinite. No estimates or Wald tests are given. Merge rare groups, drop a term, or collect more data."
        )
        return Flaw(note, has_estimates=False) if is_separated(fit.regression, fit.estimate) else None


LINEAR: Family = _Linear()
LOGISTIC: Family = _Logistic()
FAMILIES = {family.slug: family for family in (LINEAR, LOGISTIC)}


def find_family(slug: str) -> Family:
    if slug not in FAMILIES:
        raise InputError(f"family must be “gaussian” or “binomial”; got “{slug}”.")
    return FAMILIES[slug]
