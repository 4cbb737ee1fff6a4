"""A model in print, laid out like R's summary."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lmassume.api.coefficients import coefficient_table
from lmassume.model.fit import Fit
from lmassume.model.remedies import Remedy


def _p_value(p: float) -> str:
    return "NA" if np.isnan(p) else "<2e-16" if p < 2e-16 else f"{p:.3g}"


def _stars(p: float) -> str:
    return next((stars for limit, stars in ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, ".")) if p < limit), "")


def coding_notes(fit: Fit) -> list[str]:
    """What the coefficients are relative to."""
    notes = [f"The baseline of {node.text} is “{levels[0]}”." for node, levels in fit.matrix.baselines().items()]
    if event := fit.model.response(fit.sample).event:
        notes.append(f"The event is {event}: coefficients are changes in its log odds.")
    return notes


def _coefficients(fit: Fit) -> str:
    table, letter = coefficient_table(fit), fit.family.test_letter
    shown = pd.DataFrame(
        {
            "Estimate": table["estimate"].map("{:.6g}".format),
            "Std. Error": table["std.error"].map("{:.5g}".format),
            f"{letter} value": table["statistic"].map("{:.3f}".format),
            f"Pr(>|{letter}|)": table["p.value"].map(_p_value),
            "": table["p.value"].map(lambda p: _stars(p).ljust(3)),
        }
    )
    return shown.replace("nan", "NA").set_axis(table["term"].tolist()).to_string()


def _whole_model(fit: Fit) -> list[str]:
    row, df = fit.family.model_measures(fit), int(fit.solution.df)
    if "null.deviance" in row:
        return [
            f"    Null deviance: {row['null.deviance']:.5g}  on {row['df.null']:.0f} degrees of freedom",
            f"Residual deviance: {row['deviance']:.5g}  on {df} degrees of freedom",
            f"AIC: {row['AIC']:.5g}",
        ]
    test = "F-statistic, by the remedy's errors" if fit.model.uncertainty else "F-statistic"
    lines = {
        "sigma": f"Residual standard error: {row['sigma']:.4g} on {df} degrees of freedom",
        "r.squared": f"Multiple R-squared:  {row['r.squared']:.4g},\tAdjusted R-squared:  {row['adj.r.squared']:.4g}",
        "statistic": f"{test}: {row['statistic']:.4g} on {row['df']:.0f} and {fit.uncertainty.df:.0f} DF,  "
        f"p-value: {_p_value(row['p.value'])}",
    }
    return [line for name, line in lines.items() if not np.isnan(row[name])]


def summary(fit: Fit, remedy: Remedy | None, notes: Sequence[str]) -> str:
    arguments = [f"formula = {fit.formula}", *fit.family.r_options]
    if fit.model.weights:
        arguments.append(f"weights = {fit.model.weights}")
    heading, residuals = fit.family.summary_residuals(fit)
    quartiles = pd.DataFrame(
        [np.quantile(residuals, np.linspace(0, 1, 5))], columns=["Min", "1Q", "Median", "3Q", "Max"]
    )
    lines = [
        "Call:",
        f"{fit.family.r_function}({', '.join(arguments)})",
        *([f"Remedy: {remedy.label}"] if remedy else []),
        "",
        f"{heading}:",
        quartiles.to_string(index=False, float_format="{:.4g}".format),
        "",
        "Coefficients:",
        _coefficients(fit),
        "---",
        "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1",
        "",
        *_whole_model(fit),
        *coding_notes(fit),
        *notes,
    ]
    return "\n".join(lines)
