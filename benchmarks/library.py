"""Each public function beside R, on few and on many rows."""

import json
import subprocess
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import lmassume
from benchmarks.machine import PEERS
from lmassume.course.homework import homework
from lmassume.course.mysteries import LEVELS, NAMEABLE

Row = dict[str, object]
FORMULA = "log(price) ~ log(carat) + cut + color + clarity"


def _ms(job: Callable[[], object]) -> float:
    return 1000 * median(timeit.repeat(job, number=1, repeat=8)[1:])


def _in_r(script: str, *arguments: object) -> Any:
    return json.loads(subprocess.check_output(["Rscript", PEERS / script, *map(str, arguments)]))


def _diagnose(data: pd.DataFrame) -> object:
    model = lmassume.fit(FORMULA, data)
    return lmassume.augment(model), lmassume.plot(model)


def _beside_r(file: Path, rows: int) -> Iterator[Row]:
    peer = _in_r("library.R", file, rows)
    data = lmassume.read_table(file).assign(dear=lambda table: 1 * (table.price > 2400))
    model = lmassume.fit(FORMULA, data)
    jobs: dict[str, Callable[[], object]] = {
        "read_table": lambda: lmassume.read_table(file),
        "fit": lambda: lmassume.fit(FORMULA, data),
        "fit, logistic": lambda: lmassume.fit("dear ~ depth + table + cut", data, family="binomial"),
        "tidy, HC3": lambda: lmassume.tidy(model, se="HC3"),
        "glance": lambda: lmassume.glance(model),
        "predict": lambda: lmassume.predict(model, data, interval="prediction"),
        "check": lambda: lmassume.check(model),
        "vif": lambda: lmassume.vif(model),
        "fit, augment and plot": lambda: _diagnose(data),
    }
    for name, job in jobs.items():
        own = _ms(job)
        yield {"Job": name, "Rows": rows, "lmassume, ms": own, "R, ms": peer[name], "Times as fast": peer[name] / own}


def _beside_statsmodels(file: Path) -> Row:
    def own() -> object:
        model = lmassume.fit(FORMULA, lmassume.read_table(file))
        return lmassume.tidy(model), lmassume.augment(model)

    def peer() -> object:
        result = smf.ols(FORMULA.replace("log", "np.log"), pd.read_csv(file)).fit()
        influence = result.get_influence()
        return result.bse, result.pvalues, result.conf_int(), influence.cooks_distance

    return {"300 rows: read, fit, tidy and augment, ms": _ms(own), "pandas and statsmodels, ms": _ms(peer)}


def _scaling(data: pd.DataFrame) -> Iterator[Row]:
    for part in (data.head(len(data) // 10), data, pd.concat([data] * 9, ignore_index=True).head(200_000)):
        took = _ms(lambda part=part: _diagnose(part))
        tracemalloc.start()
        _diagnose(part)
        yield {
            "Rows": len(part),
            "fit, augment and plot, ms": took,
            "Peak memory, MB": tracemalloc.get_traced_memory()[1] / 1e6,
        }
        tracemalloc.stop()


def _simulation(n: int) -> Row:
    peer = [_in_r("coverage_loop.R", 2000, n) for _ in range(3)]
    usual, tuned = (1000 * median(run[name]["seconds"] for run in peer) for name in ("lm", "lm.fit"))
    own, generator = _ms(lambda: lmassume.consequences("heteroscedastic", n=n)), np.random.Generator(np.random.SFC64(1))
    return {
        "2,000 replicates at n": n,
        "consequences, ms": own,
        "R lm, ms": usual,
        "R tuned, ms": tuned,
        "Times as fast as tuned": tuned / own,
        "The draws alone, ms": _ms(
            lambda: (generator.random(2000 * (n + 20)), generator.standard_normal(2000 * (n + 20)))
        ),
    }


def _diagnosis(n: int) -> Iterator[Row]:
    """Ten terms, with a bend and a fan to find and steps to try."""
    dice = np.random.default_rng(1)
    data = pd.DataFrame(dice.uniform(1, 5, (n, 10)), columns=[*"abcdefghij"])
    data["y"] = data.sum(axis=1) + (data.b - 3) ** 2 + data.a * dice.standard_normal(n) / 2
    model = lmassume.fit("y ~ .", data)
    for job in (lmassume.diagnose, lmassume.sensitivity, lmassume.consequences):
        yield {"Other job": f"{job.__name__}, {n:,} rows and 10 terms", "ms": _ms(partial(job, model))}


def library() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        small, large = Path(folder) / "small.csv", Path(folder) / "large.csv"
        yield from _beside_r(small, 300)
        yield from _beside_r(large, 53_940)
        yield _beside_statsmodels(small)
        yield from _scaling(lmassume.read_table(large))
    yield from map(_simulation, (30, 250, 2000))
    started = time.perf_counter()
    homework([f"Student {number}" for number in range(300)], list(NAMEABLE), LEVELS[1], "a long private key", "")
    yield {"Other job": "Homework for 300, nothing cached", "ms": 1000 * (time.perf_counter() - started)}
    for n in (250, 1_000_000):
        yield {"Other job": f"simulate, n = {n:,}", "ms": _ms(lambda n=n: lmassume.simulate("correlated", n=n))}
    for n in (1000, 200_000):
        yield from _diagnosis(n)
