"""How often `diagnose` names a fault that was put in, beside car; and how near `consequences` comes to its harm."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import lmassume
from benchmarks.machine import PEERS
from lmassume.api.stakes import Stakes
from lmassume.diagnosis.subject import StudyDesign
from lmassume.stats.arrays import Array, autoregress, ranks
from lmassume.stats.inference import t_quantile

Row = dict[str, object]
# From the predictors, which have SD 1, the straight mean, normal errors and a generator, to y.
Fault = Callable[[Array, Array, Array, np.random.Generator], Array]

# By name, the topics that count as right, and the fault.
FAULTS: dict[str, tuple[set[str], Fault]] = {
    "None": (set(), lambda x, mean, e, dice: mean + e),
    "A parabola in one predictor": ({"mean"}, lambda x, mean, e, dice: mean + 0.9 * x[-1] ** 2 + e),
    "An S-curve": ({"mean"}, lambda x, mean, e, dice: mean + 3 * np.tanh(3 * x[0]) + e),
    "Growth, with errors that multiply": ({"mean", "variance"}, lambda x, mean, e, dice: np.exp(0.4 * (mean + e))),
    "A fan along one predictor": ({"variance"}, lambda x, mean, e, dice: mean + np.exp(0.7 * x[-1]) * e),
    "A bow tie": ({"variance"}, lambda x, mean, e, dice: mean + (0.25 + x[0] ** 2) * e),
    "Skewed errors": ({"shape"}, lambda x, mean, e, dice: mean + dice.gamma(1.2, size=len(e))),
    "One row 6 SDs out": ({"points"}, lambda x, mean, e, dice: mean + e + 6 * (np.arange(len(e)) == 0)),
    "Three rows that mask each other": ({"points"}, lambda x, mean, e, dice: mean + e - 8 * (ranks(-x[0]) < 3)),
}


def sample_with(fault: Fault, n: int, count: int, is_normal: bool, dice: np.random.Generator) -> pd.DataFrame:
    x = dice.standard_normal((count, n)) if is_normal else 12**0.5 * (dice.random((count, n)) - 0.5)
    y = fault(x, np.array([1.5, -1, 0.5, 0.2][:count]) @ x, dice.standard_normal(n), dice)
    return pd.DataFrame(x.T, columns=[f"x{at}" for at in range(count)]).assign(y=y)


def main_topic(data: pd.DataFrame) -> str:
    found = lmassume.diagnose(lmassume.fit("y ~ .", data))
    return str(next(iter(found.loc[found["status"] == "main", "topic"]), "none"))


def _by_car(samples: list[pd.DataFrame]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        pd.concat(samples, keys=range(len(samples)), names=["sample"]).droplevel(1).to_csv(
            file := Path(folder, "s.csv")
        )
        script = PEERS / "car_diagnosis.R"
        return subprocess.run(["Rscript", script, file], capture_output=True, text=True, check=True).stdout.split()


def _shares(topics: list[str], right: set[str]) -> str:
    wrong = np.mean([topic not in {*right, "none"} for topic in topics])
    return (
        f"{100 * np.mean([topic in right for topic in topics]):.0f} / {100 * wrong:.0f}"
        if right
        else f"– / {100 * wrong:.0f}"
    )


def naming(repeats: int = 50, seed: int = 2027) -> Iterator[Row]:
    """Percentages named rightly and wrongly. A sample has one predictor or four, uniform or normal."""
    dice = np.random.default_rng(seed)
    for name, (right, fault) in FAULTS.items():
        row: Row = {"Fault": name}
        for n in (30, 100, 400):
            designs = list(product((1, 4), (False, True))) * repeats * (1 if right else 3)
            samples = [sample_with(fault, n, *design, dice) for design in designs]
            row |= {
                f"n = {n}": _shares(list(map(main_topic, samples)), right),
                f"car, {n}": _shares(_by_car(samples), right),
            }
        yield row


_ERRORS: dict[str, tuple[Callable[[Array, Array], Array], StudyDesign]] = {
    "A fan": (lambda x, z: np.exp(0.8 * x) * z, StudyDesign()),
    "AR(1), 0.5": (lambda x, z: autoregress(z, np.asarray(0.5)), StudyDesign(in_order=True)),
    "Groups of five": (
        lambda x, z: z + np.repeat(np.roll(z, 1, axis=0)[:, ::5], 5, axis=-1),
        StudyDesign(group="g"),
    ),
}


def harm(repeats: int = 40) -> Iterator[Row]:
    """The true coverage comes from 4,000 samples of the true population, on the same predictor."""
    dice = np.random.default_rng(2027)
    for (name, (errors, design)), n in product(_ERRORS.items(), (50, 300)):
        x = np.linspace(-1.7, 1.7, n)
        y = errors(x, dice.standard_normal((4000, n)))
        slopes = y @ x / (x @ x)
        residuals = y - y.mean(-1, keepdims=True) - slopes[:, None] * x
        limits = t_quantile(0.95, n - 2) * residuals.std(-1, ddof=2) / np.sqrt(x @ x)
        truth, gaps, allowed = np.mean(np.abs(slopes) < limits), [], []
        for own in y[:repeats]:
            model = lmassume.fit("y ~ x", pd.DataFrame({"x": x, "y": own, "g": np.arange(n) // 5}))
            likeness = Stakes.of(model, design, "x").likeness
            study = likeness.study(None, 0.95)
            gaps.append(abs(study.measures["slope.coverage"].value - truth))
            allowed.append(likeness.roughness(study))
        yield {
            "Errors": name,
            "n": n,
            "True coverage, %": 100 * truth,
            "Median error, points": 100 * float(np.median(gaps)),
            "Within the stated margin, %": 100 * float(np.mean(np.array(gaps) <= allowed)),
        }


def diagnosis() -> Iterator[Row]:
    yield from naming()
    yield from harm()
