"""The views of a fitted model, and the smaller ones among them."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from lmassume.api.code import Scripts
from lmassume.api.design import with_design
from lmassume.api.display import html_table
from lmassume.api.report import DATA_FILE, report_page
from lmassume.api.tables import vif
from lmassume.figures import coefficients, real_data
from lmassume.figures.plot import Plot
from lmassume.figures.thinning import thinned
from lmassume.model.fit import Fit
from lmassume.ui import controls, line_up, model_views, plots, state
from lmassume.ui.pages.data import compare, diagnosis, stakes
from lmassume.ui.pages.data.analysis import Analysis
from lmassume.ui.text import say
from lmassume.ui.workload import heavy

MOST_CORRELATED = 15
View = tuple[str, Callable[[Analysis], None]]


def _show_plots(build: Callable[[Fit], list[Plot]], about: str, analysis: Analysis) -> None:
    fit = analysis.model.fit

    def draw() -> bytes | None:
        found, note = thinned([] if fit.flaw else build(fit), fit.sample.n)
        return plots.packed(found, columns=3, height=220, captions=[note]) if found else None

    say(about)
    if scene := analysis.once("more plots", draw, about):
        plots.show(scene, "more plots")
    else:
        say("This model has no such plots.", quiet=True)
    if len(fit.matrix.names) > coefficients.MOST_PLOTS + 1:
        say(f"At most {coefficients.MOST_PLOTS} are drawn.", quiet=True)


def _residuals(analysis: Analysis) -> None:
    def build(_: Fit) -> list[Plot]:
        return real_data.further_plots(*with_design(analysis.model, analysis.recipe.design))

    _show_plots(build, "A fault along one predictor can hide in the plots against the fitted values.", analysis)


def _collinearity(analysis: Analysis) -> None:
    fit = analysis.model.fit
    if len(fit.formula.terms) < 2 or not fit.regression.intercept:
        say("Collinearity is about two or more predictors, in a model with an intercept.")
        return
    say(
        "A VIF of 10 means that a coefficient's variance is ten times what it would be with unrelated predictors. "
        "Ten is only a custom: the intervals stay honest, and merely widen. For a term of several df, take the df-th "
        "root."
    )
    st.html(html_table(vif(analysis.model)))
    matrix = analysis.once("correlations", lambda: real_data.correlations(fit)).iloc[:MOST_CORRELATED, :MOST_CORRELATED]
    say(
        f"Correlations between the model's first {len(matrix)} columns. Pairs can miss a tie among three or more.",
        quiet=True,
    )
    st.html(html_table(matrix.map("{:z.2f}".format).reset_index(names="column", allow_duplicates=True), as_named=True))


def _report(analysis: Analysis) -> None:
    source, model, left_out = analysis.source, analysis.model, analysis.left_out
    notes, term = [*source.notes, source.labelling], stakes.chosen_term(analysis)
    build = heavy(partial(report_page, model, source.title, analysis.recipe.design, term, notes, left_out))
    with controls.row("report") as row:
        row.download("Download the report", "report.html", build, primary=True)
    say(
        "One file with the diagnosis, plots, tables, data and code. It opens in any browser, with no connection.",
        quiet=True,
    )
    model_views.show_code(Scripts(model, DATA_FILE, left_out), "Download the rows used, as CSV")


_PARTIAL = "What each predictor adds to the fit, with the residuals about it. One in an interaction has no such plot."
_ADDED = "What is left of the response against what is left of each term, once the other terms are allowed for."
_DFBETAS = "How far each row moves each coefficient, in standard errors."

# A heading, and the views under it by slug.
_VIEWS: dict[str, dict[str, View]] = {
    "What is wrong?": {"reading": ("", diagnosis.show)},
    "Does it matter?": {"stakes": ("", stakes.show)},
    "More plots": {
        "plots": ("Along each predictor", _residuals),
        "partial": ("Partial residuals", partial(_show_plots, coefficients.partial_residuals, _PARTIAL)),
        "added": ("Added variables", partial(_show_plots, coefficients.added_variables, _ADDED)),
        "dfbetas": ("DFBETAS", partial(_show_plots, coefficients.dfbetas, _DFBETAS)),
        "line-up": ("Is my plot bad?", lambda analysis: line_up.for_own_model(analysis.model.fit)),
    },
    "Tables": {
        "tables": ("Coefficients and tests", lambda analysis: model_views.show_tables(analysis.model)),
        "collinearity": ("Collinearity", _collinearity),
        "rows": ("Every row", lambda analysis: model_views.show_rows(analysis.model)),
    },
    "Compare": {"compare": ("", compare.show)},
    "Report and code": {"report": ("", _report)},
}


def choose_view(row: controls.Row) -> Callable[[Analysis], None]:
    by_first = {next(iter(views)): views for views in _VIEWS.values()}
    first = next((first for first, views in by_first.items() if state.read("view") in views), "")
    views = by_first[row.buttons("View", "view", dict(zip(by_first, _VIEWS, strict=True)), value=first)]

    def show(analysis: Analysis) -> None:
        if len(views) == 1:
            next(iter(views.values()))[1](analysis)
        else:
            controls.show_views({slug: (label, partial(view, analysis)) for slug, (label, view) in views.items()})

    return show
