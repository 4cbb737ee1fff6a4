"""Small tables as HTML, for the pages and the report. Every cell is escaped."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lmassume.api.fitting import FittedModel
from lmassume.api.tables import check, glance, tidy
from lmassume.diagnosis.checks import CHECKS
from lmassume.wording import figure

_HEADINGS = {
    "std.error": "Standard error", "statistic": "Statistic", "p.value": "p-value", "conf.low": "Interval from",
    "conf.high": "to", "r.squared": "R²", "adj.r.squared": "Adjusted R²", "sigma": "Residual SD",
    "df.residual": "Residual df", "nobs": "Rows", "null.deviance": "Null deviance",
    "gvif": "Generalised VIF", "df": "df",
}  # fmt: skip


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "–" if np.isnan(value) else figure(value, 4)
    return str(value)


def html_table(table: pd.DataFrame, *, as_named: bool = False) -> str:
    """`as_named` is for a table whose headings are a user's own names."""
    shown = table.astype(object).map(_cell)
    if "p.value" in table and not as_named:
        shown["p.value"] = [
            "<\N{NO-BREAK SPACE}0.0001" if p < 1e-4 else "–" if np.isnan(p) else f"{p:.4f}" for p in table["p.value"]
        ]
    if not as_named:
        shown.columns = pd.Index([_HEADINGS.get(name, name[:1].upper() + name[1:]) for name in map(str, table.columns)])
    with pd.option_context("display.max_colwidth", None):
        return f'<div class="table-frame" tabindex="0">{shown.to_html(index=False, border=0)}</div>'


def most_unusual(rows: pd.DataFrame, count: int) -> pd.DataFrame:
    """Of `augment`'s rows: by Cook's distance, or by residual for a robust fit, which has none."""
    return rows.sort_values([".cooksd", ".std.resid"], ascending=False, key=lambda values: values.abs()).head(count)


def model_title(model: FittedModel, left_out: Sequence[object] = ()) -> str:
    """All that tells it from another model of the same table."""
    spec, parts = model.fit.model, [str(model.fit.formula)]
    if not spec.family.has_noise:
        parts.append(spec.family.label.lower())
    if spec.weights:
        parts.append(f"weighted by {spec.weights}")
    if model.remedy:
        parts.append(f"{model.remedy.label} by {spec.cluster}" if spec.cluster else model.remedy.label)
    if left_out:
        parts.append(f"without {'rows' if left_out[1:] else 'row'} {', '.join(map(str, left_out))}")
    return "; ".join(parts)


def model_tables(model: FittedModel, level: float = 0.95) -> dict[str, str]:
    """By heading."""
    whole = glance(model).dropna(axis=1)
    wanted: tuple[str, ...] = ("nobs", "df.residual", "r.squared", "adj.r.squared", "sigma", "AIC")
    if not model.fit.family.has_noise:
        wanted = ("nobs", "df.residual", "null.deviance", "deviance", "AIC")
    tables = {
        f"Coefficients, with {100 * level:g}% intervals": tidy(model, level=level),
        "The whole model": whole[[name for name in wanted if name in whole]],
    }
    if model.fit.family.has_noise:
        tests = check(model)
        tables["Formal tests, not adjusted for their number"] = tests.assign(
            test=[CHECKS[slug].name for slug in tests["test"]]
        )
    return {heading: html_table(table) for heading, table in tables.items()}
