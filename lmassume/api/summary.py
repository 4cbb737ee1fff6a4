"""A model in print, laid out like R's summary."""

import numpy as np
import pandas as pd

from lmassume.api.fitting import FittedModel
from lmassume.api.tables import augment, glance, tidy
from lmassume.model.response import successes


def _p_value(p: float) -> str:
    return "NA" if np.isnan(p) else "<2e-16" if p < 2e-16 else f"{p:.3g}"


def _stars(p: float) -> str:
    return next((stars for limit, stars in ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, ".")) if p < limit), "")


def coding_notes(model: FittedModel) -> list[str]:
    """What the coefficients are relative to."""
    fit = model.fit
    notes = [f"The baseline of {node.text} is “{levels[0]}”." for node, levels in fit.design.baselines().items()]
    if fit.is_logistic:
        event = successes(
            fit.formula.response, fit.sample, fit.sample[fit.model.weights] if fit.model.weights else None
        )[2]
        notes.append(f"The event is {event}: coefficients are changes in its log odds.")
    return notes


def _coefficients(model: FittedModel) -> str:
    table, letter = tidy(model), "z" if model.fit.is_logistic else "t"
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


def _whole_model(model: FittedModel) -> list[str]:
    row = glance(model).iloc[0]
    df = int(row["df.residual"])
    if model.fit.is_logistic:
        return [
            f"    Null deviance: {row['null.deviance']:.5g}  on {row['df.null']:.0f} degrees of freedom",
            f"Residual deviance: {row['deviance']:.5g}  on {df} degrees of freedom",
            f"AIC: {row['AIC']:.5g}",
        ]
    lines = {
        "sigma": f"Residual standard error: {row['sigma']:.4g} on {df} degrees of freedom",
        "r.squared": f"Multiple R-squared:  {row['r.squared']:.4g},\tAdjusted R-squared:  {row['adj.r.squared']:.4g}",
        "statistic": f"F-statistic: {row['statistic']:.4g} on {row['df']:.0f} and {df} DF,  "
        f"p-value: {_p_value(row['p.value'])}",
    }
    return [line for name, line in lines.items() if not np.isnan(row[name])]


def summary(model: FittedModel) -> str:
    fit = model.fit
    options = ", family = binomial" * fit.is_logistic + (
        f", weights = {fit.model.weights}" if fit.model.weights else ""
    )
    residuals = augment(model)[".resid"] if fit.is_logistic else fit.residuals
    quartiles = pd.DataFrame(
        [np.quantile(residuals, np.linspace(0, 1, 5))], columns=["Min", "1Q", "Median", "3Q", "Max"]
    )
    lines = [
        "Call:",
        f"{'glm' if fit.is_logistic else 'lm'}(formula = {fit.formula}{options})",
        *([f"Remedy: {model.remedy.label}"] if model.remedy else []),
        "",
        f"{'Deviance ' if fit.is_logistic else 'Weighted ' if fit.is_weighted else ''}Residuals:",
        quartiles.to_string(index=False, float_format="{:.4g}".format),
        "",
        "Coefficients:",
        _coefficients(model),
        "---",
        "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1",
        "",
        *_whole_model(model),
        *coding_notes(model),
        *model.notes,
    ]
    return "\n".join(lines)
