"""R and Python that repeat a fit from a CSV of its rows. Names and levels only ever appear inside string literals."""

import json
from collections.abc import Iterable

import pandas as pd

from lmassume.api.fitting import FittedModel
from lmassume.files.spreadsheet import defused, to_csv
from lmassume.formula.grammar import r_name
from lmassume.formula.variables import Factor
from lmassume.model.tabular import to_frame


def data_file(model: FittedModel) -> bytes:
    """The model's columns and usable rows."""
    return to_csv(to_frame(model.sample))


def _factors(model: FittedModel) -> dict[str, dict[str, str]]:
    """For each text column, its levels by how the CSV writes them. TRUE and FALSE are read as they are."""
    return {
        name: dict(zip(defused(pd.Series(values.levels)), values.levels, strict=True))
        for name, values in model.sample.variables.items()
        if isinstance(values, Factor) and not set(values.levels) <= {"FALSE", "TRUE"}
    }


def _r_strings(texts: Iterable[str]) -> str:
    return f"c({', '.join(json.dumps(text, ensure_ascii=False) for text in texts)})"


def r_code(model: FittedModel, file: str) -> str:
    spec, factors, names = model.fit.model, _factors(model), list(model.sample.variables)
    reading = [f"col.names = {_r_strings(names)}", "check.names = FALSE"]
    if factors:
        classes = ", ".join('"character"' if name in factors else "NA" for name in names)
        reading += [f"colClasses = c({classes})", "na.strings = NULL", 'encoding = "UTF-8"']
    lines = ["library(splines)"] if "ns(" in str(spec.formula) else []
    lines.append(f'd <- read.csv("{file}", {", ".join(reading)})')
    for name, levels in factors.items():
        labels = "" if list(levels) == list(levels.values()) else f", labels = {_r_strings(levels.values())}"
        lines.append(f"d${r_name(name)} <- factor(d${r_name(name)}, levels = {_r_strings(levels)}{labels})")
    arguments = [str(model.fit.formula), "data = d", *spec.family.r_options]
    if spec.weights:
        arguments.append(f"weights = {r_name(spec.weights)}")
    lines.append(f"m <- {spec.family.r_function}({', '.join(arguments)})")
    lines += [f"group <- d${r_name(spec.cluster)}"] if spec.cluster else []
    lines += [model.remedy.in_r if model.remedy else "result <- coef(summary(m))", "print(result)"]
    return "\n".join([*lines, "par(mfrow = c(2, 2))", "plot(m)", ""])


def python_code(model: FittedModel, file: str) -> str:
    spec, factors = model.fit.model, _factors(model)
    reading = f", dtype={dict.fromkeys(factors, 'str')!r}, keep_default_na=False" if factors else ""
    lines = ["import pandas as pd", "import lmassume", ""]
    lines.append(f"d = pd.read_csv({file!r}, header=0, names={list(model.sample.variables)!r}{reading})")
    for name, levels in factors.items():
        values = f"d[{name!r}]" + ("" if list(levels) == list(levels.values()) else f".map({levels!r})")
        lines.append(f"d[{name!r}] = pd.Categorical({values}, {list(levels.values())!r})")
    arguments = [repr(str(model.fit.formula)), "d"]
    if spec.weights:
        arguments.append(f"weights={spec.weights!r}")
    if spec.family.r_options:
        arguments.append(f"family={spec.family.slug!r}")
    lines.append(f"m = lmassume.fit({', '.join(arguments)})")
    if model.remedy:
        lines.append(f"m = lmassume.remedy(m, {model.remedy.slug!r}{f', {spec.cluster!r}' if spec.cluster else ''})")
    return "\n".join([*lines, "print(m)", "figure = lmassume.plot(m)  # figure.show() opens it", ""])
