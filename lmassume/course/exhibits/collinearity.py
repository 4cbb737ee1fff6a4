"""What correlated predictors do to a plane, and what dropping one or shrinking both buys."""

from dataclasses import replace

import numpy as np

from lmassume.figures import space
from lmassume.figures.plot import Axis, Exhibit, Mark, Plot, Slider, level_line
from lmassume.model.fit import Fit
from lmassume.simulation import planes
from lmassume.simulation.planes import CORRELATIONS, PENALTIES, Scoreboard
from lmassume.stats.arrays import Array, average, standardise

_SPAN, _OTHER_SAMPLES = (-10.0, 60.0), 6
_PENALTY = Axis("Ridge penalty", ticks=((-3, "0.001"), (-2, "0.01"), (-1, "0.1"), (0, "1"), (1, "10"), (2, "100")))


def _wobble(fit: Fit, seed: int) -> Plot:
    others = [
        space.surface(
            space.fitted_heights(planes.collinear(seed + step)),
            _SPAN,
            _SPAN,
            (1, 1),
            shape="line",
            role="second",
            name="Fits to other samples" * (step == 1),
            thin=True,
            stretches=False,
        )
        for step in range(1, _OTHER_SAMPLES + 1)
    ]
    return replace(space.cloud(fit, "The plane wobbles", (_SPAN, _SPAN), *others), y=Axis("y", (-30, 130)))


def _correlation(fit: Fit, first: str, second: str) -> Array:
    return average(standardise(fit.sample[first]) * standardise(fit.sample[second]))[..., 0]


def _matrix(fit: Fit) -> Plot:
    names = list(enumerate(("x", "x2", "y")))
    marks = tuple(
        Mark(
            "text",
            np.array([across]),
            np.array([-down]),
            labels=tuple(f"{r:.3f}" for r in np.atleast_1d(_correlation(fit, first, second))),
        )
        for across, first in names
        for down, second in names
    )
    axes = Axis("", (-0.5, 2.5), tuple(names)), Axis("", (-2.5, 0.5), tuple((-place, name) for place, name in names))
    return Plot("Correlation matrix", *axes, marks, hint="In this sample.")


def _pairs(fit: Fit, found: Scoreboard) -> Plot:
    own = fit.solution.coefficients
    marks = (
        Mark("points", found.slopes[..., 0], found.slopes[..., 1]),
        Mark("crosses", np.ones(1), np.ones(1), "truth", "Truth"),
        Mark("points", own[:, 1:2], own[:, 2:], "flagged", "This sample"),
    )
    hint = "What one slope gains, the other loses."
    return Plot(
        f"The slopes in {planes.REPLICATES} samples",
        Axis("Slope of x", (0, 2)),
        Axis("Slope of x2", (0, 2)),
        marks,
        hint=hint,
    )


def _ridge(fit: Fit, found: Scoreboard) -> list[Plot]:
    path, x = np.moveaxis(planes.ridge_path(fit.sample), 0, -1), np.log10(PENALTIES)
    slopes = (
        level_line(1, role="truth"),
        Mark("line", x, path[:, 0], "fit", "x"),
        Mark("line", x, path[:, 1], "second", "x2", dashed=True),
    )
    errors = (
        Mark("line", x, found.ridge.total.T, "fit", "Total"),
        Mark("line", x, found.ridge.sd.T, "second", "SD", dashed=True),
        Mark("line", x, np.abs(found.ridge.bias.T), "flagged", "Bias", thin=True),
    )
    return [
        Plot("Ridge path", _PENALTY, Axis("Slope", (0, 1.6)), slopes, hint="In this sample; both true slopes are 1."),
        Plot("Ridge's error", _PENALTY, Axis("Error in x's slope", (0, 0.6)), errors, hint="Less variance, more bias."),
    ]


def _caption(found: Scoreboard, frame: int, correlation: float) -> str:
    def scores(errors: planes.Errors, place: int | tuple[int, int]) -> str:
        bias, sd = abs(errors.bias[place]), errors.sd[place]
        off = f"bias {bias:.2f}" if bias > 3 * sd / planes.REPLICATES**0.5 else "no clear bias"
        return f"{off}, SD {sd:.2f}, total {errors.total[place]:.2f}"

    best = int(found.ridge.total[:, frame].argmin())
    return (
        f"This sample's VIF is {1 / (1 - correlation**2):,.1f}. Error in the slope of x, over {planes.REPLICATES} "
        "samples. "
        f"Both predictors: {scores(found.plain, frame)}. Dropping x2: {scores(found.dropped, frame)}. "
        f"Ridge at its best penalty: {scores(found.ridge, (best, frame))}."
    )


def collinearity(seed: int) -> Exhibit:
    fit, found = planes.collinear(seed), planes.scoreboard()
    return Exhibit(
        [_wobble(fit, seed), _pairs(fit, found), _matrix(fit), *_ridge(fit, found)],
        [_caption(found, frame, r) for frame, r in enumerate(_correlation(fit, "x", "x2"))],
        Slider("Correlation of x and x2", [f"{r:g}" for r in CORRELATIONS], start=7),
    )
