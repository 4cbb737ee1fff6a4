"""The residuals that a valid model would give on the same rows: for a line-up, and for the valid range."""

from dataclasses import replace

import numpy as np

from lmassume.errors import InputError
from lmassume.model.fit import Fit
from lmassume.stats.arrays import column
from lmassume.stats.estimators import Estimate
from lmassume.stats.least_squares import Solution, unchanged

SIZE, MOST_ROWS = 12, 2000
RULES = (
    f"One of these {SIZE} plots shows the real residuals. The others come from a model that is valid by construction, "
    f"on the same x. If the real one is nothing special, you have one chance in {SIZE} of picking it."
)


def valid_fits(fit: Fit, count: int, generator: np.random.Generator) -> Solution:
    """Of standard normal errors, along a new last batch axis."""
    own = fit.solution.basis
    basis = replace(
        own, vectors=own.vectors[..., None, :, :], kept=own.kept[..., None, :], whiten=unchanged, intercept=False
    )
    return basis.solve(generator.standard_normal((count, fit.sample.n)))


def line_up(fit: Fit, seed: int) -> tuple[Fit, int]:
    """A batch of fits that differ only in their residuals, and the position of the real one."""
    solution = fit.solution
    if not fit.family.has_noise or solution.exact or solution.df < 3:
        raise InputError("A line-up needs a linear model with a few residual degrees of freedom.")
    if solution.n > MOST_ROWS:
        raise InputError(f"A line-up takes at most {MOST_ROWS:,} rows; with more, even a harmless flaw stands out.")
    generator = np.random.default_rng(seed)
    valid = valid_fits(fit, SIZE, generator)
    residuals = valid.residuals * column(solution.sigma / valid.sigma)  # The same spread, so size gives nothing away.
    position = int(generator.integers(SIZE))
    residuals[position] = solution.residuals
    batch = Solution(solution.basis, solution.effects, residuals)
    regression = replace(fit.regression, y=fit.fitted + residuals)
    return replace(
        fit, regression=regression, estimate=Estimate(batch, fit.estimate.uncertainty, fit.estimate.noise)
    ), position
