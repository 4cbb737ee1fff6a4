"""The formal tests, each with the R call that gives the same numbers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lmassume.formula.grammar import r_name
from lmassume.model.fit import Fit
from lmassume.stats import residual_tests
from lmassume.stats.arrays import Array, standardise
from lmassume.stats.binning import bin_numbers
from lmassume.stats.durbin_watson import durbin_watson
from lmassume.stats.residual_tests import Outcome
from lmassume.stats.shape import shapiro_wilk

SHAPIRO_MOST = 5000


class NotApplicableError(Exception):
    """Carries the reason."""


@dataclass(frozen=True)
class Result:
    statistic: Array
    p_value: Array
    note: str


@dataclass(frozen=True)
class Check:
    slug: str
    name: str
    assumption: str
    # The outcome, the R call that gives it, and what else a reader should know.
    test: Callable[[Fit], tuple[Outcome, str, str]]
    # Why the outcome is NaN, when it is.
    needs: str = "There are too few rows for this test."

    def run(self, fit: Fit) -> Result:
        try:
            _require_residuals(fit)
            (statistic, p_value), r_call, remark = self.test(fit)
            if np.isnan(p_value).all():
                raise NotApplicableError(self.needs)
        except NotApplicableError as reason:
            missing = np.full(fit.solution.rss.shape, np.nan)
            return Result(missing, missing, f"Not applicable. {reason}")
        source = "Computed on the weighted residuals." if fit.is_weighted else f"R: {r_call}."
        return Result(statistic, p_value, f"{source} {remark}".strip())


def _require_residuals(fit: Fit) -> None:
    if not fit.family.has_noise:
        raise NotApplicableError(
            "This test is for linear models; a logistic model assumes neither normal errors nor one variance."
        )
    if fit.is_robust:
        raise NotApplicableError("The formal tests are for least-squares residuals; run them on the plain fit.")
    if fit.solution.exact.any():
        raise NotApplicableError("The model fits every row exactly, so the residuals are only rounding error.")
    if (fit.solution.df < 2).any():
        raise NotApplicableError("With one residual degree of freedom, the design alone fixes the residuals' pattern.")


def _varying_fit(fit: Fit) -> Array:
    if (np.ptp(fit.fitted, axis=-1) <= 1e-13 * np.abs(fit.regression.y).max(-1)).any():
        raise NotApplicableError("The fitted values are all the same.")
    return fit.fitted


def _shapiro_wilk(fit: Fit) -> tuple[Outcome, str, str]:
    if not 3 <= fit.sample.n <= SHAPIRO_MOST:
        raise NotApplicableError(f"Its p-value holds for 3 to {SHAPIRO_MOST:,} rows. Read the Q-Q plot instead.")
    return shapiro_wilk(fit.residuals), "shapiro.test(resid(m))", ""


def _breusch_pagan(fit: Fit) -> tuple[Outcome, str, str]:
    r_call = "lmtest::bptest(m)" if fit.regression.intercept else "lmtest::bptest(m, ~ model.matrix(m))"
    return residual_tests.breusch_pagan(fit.solution, fit.regression.columns), r_call, "The studentised form."


def _durbin_watson(fit: Fit) -> tuple[Outcome, str, str]:
    remark = (
        "Against positive correlation, in the rows' own order; it means something only if that is the order of "
        "collection."
    )
    return durbin_watson(fit.solution), "lmtest::dwtest(m)", remark


def _reset(fit: Fit) -> tuple[Outcome, str, str]:
    outcome = residual_tests.reset(fit.solution, _varying_fit(fit), intercept=fit.regression.intercept)
    return outcome, "lmtest::resettest(m)", ""


def _white(fit: Fit) -> tuple[Outcome, str, str]:
    r_call = "lmtest::bptest(m, ~ fitted(m) + I(fitted(m)^2))"
    return residual_tests.white(fit.solution, _varying_fit(fit)), r_call, ""


def identical_rows(fit: Fit) -> Array:
    """Rows with the same predictor values share a number, counted from 0."""
    groups = np.zeros(fit.sample.n, dtype=np.intp)
    for name in fit.model.formula.predictors:
        codes = np.unique(fit.sample[name], return_inverse=True)[1]
        groups = np.unique(groups * fit.sample.n + codes, return_inverse=True)[1]
    return groups


def _bins_in_r(fit: Fit, count: int) -> str:
    """As `bin_numbers` cuts them. R's own `cut` fails on tied quantiles, and splits ties by rounding error."""
    rounded = "round(c(scale(fitted(m))), 9)"
    if len(np.unique(standardise(fit.fitted).round(9))) <= count:
        return f"factor({rounded})"
    return f'factor(pmax(1, ceiling({count} * (rank({rounded}, ties.method = "min") - 1) / {fit.sample.n - 1})))'


def _levene(fit: Fit) -> tuple[Outcome, str, str]:
    variables = fit.model.formula.variables
    if variables and all(node in fit.matrix.levels for node in variables):
        groups, remark = identical_rows(fit), "Median-centred, across the model's groups."
        in_r = f"with(d, interaction({', '.join(node.text for node in variables)}, drop = TRUE))"
    else:
        groups, in_r, remark = (
            bin_numbers(_varying_fit(fit), 5),
            _bins_in_r(fit, 5),
            "Median-centred, across fifths of the fitted values.",
        )
    if np.bincount(groups).min() < 3:
        raise NotApplicableError("It needs at least three rows in every group.")
    return residual_tests.levene(fit.residuals, groups), f"car::leveneTest(resid(m), {in_r})", remark


def _lack_of_fit(fit: Fit) -> tuple[Outcome, str, str]:
    groups, n = identical_rows(fit), fit.sample.n
    distinct = int(groups.max()) + 1
    if distinct <= fit.solution.basis.rank:
        raise NotApplicableError("The model already has a mean of its own for each setting of the predictors.")
    if n - distinct >= max(2, n / 10):
        cells = ", ".join(map(r_name, fit.model.formula.predictors))
        r_call = f"anova(m, update(m, . ~ interaction({cells}, drop = TRUE)))"
        return residual_tests.pure_error(fit.solution, groups), r_call, "Against pure error, from repeated settings."
    count = max(2, min(10, n // 4))
    bins = bin_numbers(_varying_fit(fit), count)
    outcome = residual_tests.added_columns(fit.solution, [1.0 * (bins == number) for number in range(bins.max() + 1)])
    remark = f"The binned form, with {count} bins of the fitted values, as too few settings are repeated."
    return outcome, f"anova(m, update(m, . ~ . + {_bins_in_r(fit, count)}))", remark


def _outlier(fit: Fit) -> tuple[Outcome, str, str]:
    remark = "The largest studentised residual, with a Bonferroni p-value."
    if fit.studentised.ndim == 1:
        remark += f" It is that of row {fit.sample.rows[np.nan_to_num(np.abs(fit.studentised)).argmax()]}."
    return residual_tests.bonferroni_outlier(fit.solution), "car::outlierTest(m)", remark


_NO_SPREAD = "It needs a predictor that varies, and residuals that differ in size."

CHECKS = {
    check.slug: check
    for check in (
        Check("shapiro-wilk", "Shapiro-Wilk", "normality", _shapiro_wilk),
        Check("breusch-pagan", "Breusch-Pagan", "constant variance", _breusch_pagan, _NO_SPREAD),
        Check("durbin-watson", "Durbin-Watson", "independence", _durbin_watson),
        Check("reset", "RESET", "linearity", _reset, "There are too few different fitted values to trace a curve."),
        Check("white", "White", "constant variance", _white, _NO_SPREAD),
        Check("levene", "Levene", "constant variance", _levene, "It needs two groups whose residuals differ in size."),
        Check(
            "lack-of-fit", "Lack of fit", "linearity", _lack_of_fit, "No variation is left to judge the fit against."
        ),
        Check("outlier", "Bonferroni outlier", "no outliers", _outlier),
    )
}
