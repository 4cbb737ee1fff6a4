"""Bases for curved terms. Each learns from the sample's x and returns a function that also serves new x."""

from collections.abc import Callable

import numpy as np

from lmassume.stats.arrays import Array, average, column, dot, ratio, stack, sum_of_squares

Columns = Callable[[Array], list[Array]]


def orthogonal_polynomials(x: Array, degree: int) -> Columns:
    """The columns of R's poly, by the three-term recurrence."""
    centre, constant = average(x), np.full(1, x.shape[-1] ** -0.5)
    steps: list[tuple[Array, Array, Array]] = []

    def columns(values: Array) -> list[Array]:
        shifted, found = values - centre, [np.zeros(1), constant + 0 * values]
        for order in range(degree):
            raised = shifted * found[-1]
            if order == len(steps):  # The first call, on the sample itself, fixes the recurrence.
                along, back = column(dot(raised, found[-1])), steps[-1][2] if steps else np.zeros(1)
                length = column(np.sqrt(sum_of_squares(raised - along * found[-1] - back * found[-2])))
                steps.append((along, back, length))
            along, back, length = steps[order]
            found.append((raised - along * found[-1] - back * found[-2]) / length)
        return found[2:]

    columns(x)
    return columns


def _b_splines(knots: Array, x: Array, derivative: int = 0) -> list[Array]:
    """Cubic B-splines by the Cox-de Boor recurrence, for x within the boundary knots."""
    edge = [knots[..., i, None] for i in range(knots.shape[-1])]
    last = len(edge) - 5
    splines = [1.0 * ((edge[i] <= x) & ((x < edge[i + 1]) | (i == last))) for i in range(len(edge) - 1)]
    for degree in (1, 2, 3):
        scaled = [spline * ratio(1, edge[i + degree] - edge[i], 0) for i, spline in enumerate(splines)]
        splines = [
            degree * (scaled[i] - scaled[i + 1])
            if degree > 3 - derivative
            else (x - edge[i]) * scaled[i] + (edge[i + degree + 1] - x) * scaled[i + 1]
            for i in range(len(scaled) - 1)
        ]
    return splines


def spline_knots(x: Array, df: int) -> Array:
    return np.moveaxis(np.quantile(x, np.linspace(0, 1, df + 1), axis=-1), 0, -1)


def natural_splines(breaks: Array) -> Columns:
    """The columns of R's ns: cubic between the breaks and straight beyond the outer two."""
    low, high = breaks[..., :1], breaks[..., -1:]
    knots = np.concatenate([low] * 3 + [breaks] + [high] * 3, axis=-1)
    curvature = stack(_b_splines(knots, breaks[..., [0, -1]], 2)[1:], axis=-2)
    straight_at_ends = np.linalg.qr(curvature, mode="complete").Q[..., 2:]

    def columns(x: Array) -> list[Array]:
        inside = np.clip(x, low, high)
        splines = stack(_b_splines(knots, inside)[1:], axis=-2)
        if (inside != x).any():
            splines = splines + (x - inside)[..., None, :] * stack(_b_splines(knots, inside, 1)[1:], axis=-2)
        return list(np.moveaxis(straight_at_ends.mT @ splines, -2, 0))

    return columns
