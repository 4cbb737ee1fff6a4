"""One self-contained HTML file on a model: plots, diagnosis, tables, data and code."""

import base64
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from lmassume.api.code import Scripts
from lmassume.api.design import diagnosis_of, with_design
from lmassume.api.display import html_table, model_tables, model_title, most_unusual
from lmassume.api.fitting import FittedModel
from lmassume.api.foreign import as_model
from lmassume.api.stakes import Stakes, find_term
from lmassume.api.summary import coding_notes
from lmassume.api.tables import augment, vif
from lmassume.diagnosis.subject import StudyDesign
from lmassume.errors import InputError
from lmassume.figures.coefficients import added_variables
from lmassume.figures.export import to_plotly
from lmassume.figures.plot import Plot
from lmassume.figures.real_data import further_plots, main_plots
from lmassume.figures.thinning import thinned
from lmassume.paths import ASSETS

DATA_FILE = "model-data.csv"


@cache
def _templates() -> Environment:
    return Environment(loader=FileSystemLoader(ASSETS / "templates"), autoescape=True)


def render(template: str, **values: Any) -> bytes:
    return _templates().get_template(template).render(**values).encode()


def embedded(plots: Sequence[Plot], columns: int, height: int = 330, *, static: bool = False) -> Markup:
    """With plotly.js inside it, so a file should hold only one."""
    config = {"displaylogo": False, "staticPlot": static, "displayModeBar": False}
    return Markup(to_plotly(plots, columns, height).to_html(config, include_plotlyjs=True, full_html=False))


def _at_stake(model: FittedModel, design: StudyDesign, term: str | None) -> dict[str, Any]:
    """As much of it as applies."""
    found: dict[str, Any] = {}
    with suppress(InputError):
        stakes = Stakes.of(model, design, term)
        found |= {"conclusion": stakes.conclusion, "table": Markup(html_table(stakes.shown.reset_index()))}
        likeness = stakes.likeness
        found["simulation"] = f"{likeness.headline(likeness.study(model.remedy, stakes.level))} {likeness.assumptions}"
    return found


def report_page(
    model: FittedModel,
    title: str,
    design: StudyDesign,
    term: str | None = None,
    notes: Sequence[str] = (),
    left_out: Sequence[object] = (),
) -> bytes:
    fit, tables, diagnosis = model.fit, model_tables(model), diagnosis_of(model, design)
    if fit.regression.intercept and len(fit.formula.terms) > 1:
        tables["Variance inflation"] = html_table(vif(model))
    if not fit.flaw:
        rows = augment(model).filter([*fit.formula.columns, ".fitted", ".resid", ".hat", ".cooksd", ".std.resid"])
        influential = most_unusual(rows, 10).reset_index(names="(row)", allow_duplicates=True)
        tables["The ten most unusual rows"] = html_table(influential, as_named=True)
    plots, thinning = main_plots(fit, "histogram")
    further = [] if fit.flaw else [*further_plots(*with_design(model, design))[:8], *added_variables(fit)[:4]]
    scripts = Scripts(model, DATA_FILE, left_out)
    return render(
        "report.html",
        title=title,
        model=model_title(model, left_out),
        remedy=model.remedy,
        notes=[*notes, *model.notes, *coding_notes(fit), *filter(None, [thinning, diagnosis.note])],
        plots=embedded([*plots, *thinned(further, fit.sample.n)[0]], 2),
        findings=[] if fit.flaw else diagnosis.findings,
        stakes=_at_stake(model, design, term),
        tables={heading: Markup(table) for heading, table in tables.items()},
        data_file=DATA_FILE,
        data=base64.b64encode(scripts.data_file()).decode(),
        r_code=scripts.in_r(),
        python_code=scripts.in_python(),
    )


def report(
    model: Any,
    path: str | os.PathLike[str],
    *,
    term: str | None = None,
    in_order: bool = False,
    group: str | None = None,
    title: str = "Model report",
) -> None:
    """Write the Real data page's report: one HTML file, with the model's rows inside it.

    `term`, `in_order` and `group` are those of `sensitivity`.
    """
    model = as_model(model)
    term = None if term is None else find_term(model.fit, term)
    page = report_page(model, title, StudyDesign(in_order=in_order, group=group), term)
    try:
        Path(path).expanduser().write_bytes(page)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Check the file's name and folder.") from error
