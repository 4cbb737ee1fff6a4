"""One self-contained HTML file on a model: plots, reading, tables, data and code."""

import base64
from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from lmassume.api import code
from lmassume.api.display import html_table, model_tables, most_unusual
from lmassume.api.fitting import FittedModel
from lmassume.api.summary import coding_notes
from lmassume.api.tables import augment, vif
from lmassume.diagnosis.findings import StudyDesign, read_model
from lmassume.figures.export import to_plotly
from lmassume.figures.plot import Plot
from lmassume.figures.real_data import further_plots, main_plots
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


def report(model: FittedModel, title: str, design: StudyDesign, notes: Sequence[str] = ()) -> bytes:
    fit, tables = model.fit, model_tables(model)
    if fit.regression.intercept and len(fit.formula.terms) > 1:
        tables["Variance inflation"] = html_table(vif(model))
    rows = augment(model).filter([*fit.formula.columns, ".fitted", ".resid", ".hat", ".cooksd", ".std.resid"])
    influential = most_unusual(rows, 10).reset_index(names="(row)", allow_duplicates=True)
    tables["The ten most unusual rows"] = html_table(influential, as_named=True)
    plots, thinned = main_plots(fit, "histogram")
    further = further_plots(fit, model.data.iloc[model.positions], design)[:8]
    return render(
        "report.html",
        title=title,
        formula=str(fit.formula),
        remedy=model.remedy,
        notes=[*notes, *model.notes, *coding_notes(fit), *filter(None, [thinned])],
        plots=embedded([*plots, *further], 2),
        findings=[] if fit.flaw else read_model(fit, design, model.remedy),
        tables={heading: Markup(table) for heading, table in tables.items()},
        data_file=DATA_FILE,
        data=base64.b64encode(code.data_file(model)).decode(),
        r_code=code.r_code(model, DATA_FILE),
        python_code=code.python_code(model, DATA_FILE),
    )
