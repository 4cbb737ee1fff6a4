"""Everything shown about a fitted model."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import streamlit as st

from lmassume.api.display import html_table, model_tables
from lmassume.api.fitting import FittedModel
from lmassume.api.report import DATA_FILE, report
from lmassume.api.tables import vif
from lmassume.diagnosis.findings import read_model
from lmassume.errors import InputError
from lmassume.figures import real_data
from lmassume.figures.extra_panels import EXTRA_PANELS
from lmassume.figures.thinning import thinned
from lmassume.simulation.settings import STORY
from lmassume.simulation.setup import Setup
from lmassume.ui import choices, line_up, model_views, plots, session
from lmassume.ui.data.builder import Request, alternatives
from lmassume.ui.data.memory import latest
from lmassume.ui.data.source import Source
from lmassume.ui.text import card, notify, say
from lmassume.ui.workload import heavy, heavy_if

_Result = TypeVar("_Result")
LARGE_TABLE, MOST_CORRELATED = 50_000, 15


@dataclass(frozen=True)
class Analysis:
    source: Source
    request: Request
    plain: FittedModel
    model: FittedModel

    def once(self, slot: str, compute: Callable[[], _Result], *options: Hashable) -> _Result:
        return _once(self.source, self.request, slot, compute, *options)


def _once(source: Source, request: Request, slot: str, compute: Callable[[], _Result], *options: Hashable) -> _Result:
    return latest(slot, (source.version, request, options), heavy_if(source.frame.size > LARGE_TABLE, compute))


def analyse(source: Source, request: Request) -> Analysis | None:
    try:
        plain = model = _once(source, request, "plain", partial(request.plain_fit, source))
    except InputError as error:
        notify([str(error)], "bad")
        return None
    notes = []
    try:
        model = _once(source, request, "remedied", partial(request.remedied, plain))
    except InputError as error:
        notes.append(f"{error} The plain fit is shown.")
    if model.fit.formula != plain.fit.formula:
        notes.append(f"With the remedy, the model is {model.fit.formula}.")
    if request.left_out.strip():
        notes.append(
            f"Refitted without rows {request.left_out}. Leaving a row out needs a reason from outside the data."
        )
    notify([*notes, *model.notes])
    return Analysis(source, request, plain, model)


def _pin(analysis: Analysis) -> None:
    st.session_state.update(
        {"pinned": (_describe(analysis.model, analysis.request), analysis.model), "data view": "compare"}
    )


def show_plots(analysis: Analysis) -> None:
    fit = analysis.model.fit
    with st.container(horizontal=True, vertical_alignment="center"):
        alternatives(analysis.source, analysis.request)
        st.button("Pin this model", on_click=_pin, args=(analysis,), help="Keep it, to compare the next one beside it.")
        extra, envelope = "histogram", False
        if fit.family.has_noise and not fit.flaw:
            labels = {
                slug: panel.label
                for slug, panel in EXTRA_PANELS.items()
                if not panel.needs_groups and slug != "against-x"
            }
            extra = choices.menu(
                "Extra panel",
                {"histogram": "Histogram"} | labels,
                "data panel",
                label_visibility="collapsed",
                width=210,
            )
            too_many = fit.sample.n > real_data.MOST_FOR_ENVELOPE
            reason = (
                f"Available up to {real_data.MOST_FOR_ENVELOPE:,} rows."
                if too_many
                else "Where valid samples would lie."
            )
            envelope = st.toggle("Valid range", disabled=too_many, help=reason) and not too_many

    def draw() -> bytes:
        found, note = real_data.main_plots(fit, extra, envelope=envelope)
        return plots.packed(found, columns=3, height=205, captions=[note])

    plots.show(analysis.once("plots", draw, extra, envelope), "data plots")


def _reading(analysis: Analysis) -> None:
    model = analysis.model
    if model.fit.flaw:
        say(model.fit.flaw.note)
        return
    say(
        "Read from the top: an earlier problem can cause the later ones. Answer the questions under Study design, "
        "above.",
        quiet=True,
    )
    for found in analysis.once("reading", lambda: read_model(model.fit, analysis.request.design, model.remedy)):
        words, link = st.columns([4, 1], vertical_alignment="center")
        words.html(card(found.topic, found.status, found.text, found.next_step and f"Next: {found.next_step}"))
        if found.alike:
            with link:
                session.link_to("lab", "See it in the Lab", Setup(*found.alike, setting=STORY))


def _more_plots(analysis: Analysis) -> None:
    model = analysis.model

    def draw() -> bytes:
        found = real_data.further_plots(model.fit, model.data.iloc[model.positions], analysis.request.design)
        return plots.packed(found, columns=3, height=220)

    plots.show(analysis.once("more plots", draw), "more plots")
    if len(model.fit.formula.predictors) > real_data.MOST_PREDICTOR_PLOTS:
        say(f"Only the first {real_data.MOST_PREDICTOR_PLOTS} predictors are drawn.", quiet=True)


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


def _describe(model: FittedModel, request: Request) -> str:
    extras = [
        model.remedy.label if model.remedy else "",
        request.left_out.strip() and f"without rows {request.left_out}",
    ]
    return "; ".join([str(model.fit.formula), *filter(None, extras)])


def _compare(analysis: Analysis) -> None:
    other: tuple[str, FittedModel] | None = st.session_state.get("pinned")
    if other is None and analysis.model is analysis.plain:
        say("Press “Pin this model”, then change the formula, or pick a remedy, to see two models side by side.")
        return
    earlier = (
        ("Pinned", *other)
        if other
        else ("Before the remedy", _describe(analysis.plain, analysis.request), analysis.plain)
    )
    sides = (earlier, ("Now", _describe(analysis.model, analysis.request), analysis.model))
    for side, (place, (when, title, model)) in enumerate(zip(st.columns(2, gap="large"), sides, strict=True)):
        with place:
            say(f"{when}: {title}")

            def draw(model: FittedModel = model) -> tuple[bytes, list[str]]:
                fit = model.fit
                found = thinned([real_data.overview(fit)] if fit.flaw else real_data.panels(fit), fit.sample.n)[0]
                return plots.packed(found, columns=2, height=180), list(model_tables(model).values())[:2]

            scene, tables = analysis.once(f"compare {side}", draw, id(model))
            plots.show(scene, f"compare {side}")
            st.html("<br>".join(tables))
    say(
        "R² and AIC compare two models only if both have the same response, on the same scale, and the same rows.",
        quiet=True,
    )
    if other:
        st.button("Unpin", on_click=st.session_state.update, args=({"pinned": None},))


def _line_up(analysis: Analysis) -> None:
    line_up.for_own_model(analysis.model.fit, hash((analysis.source.version, analysis.request)))


def _report(analysis: Analysis) -> None:
    source, request = analysis.source, analysis.request
    notes = [*source.notes, *[f"Refitted without rows {request.left_out}."] * bool(request.left_out.strip())]
    build = heavy(lambda: report(analysis.model, source.title, request.design, notes))
    st.download_button("Download the report", build, "report.html", "text/html", on_click="ignore", type="primary")
    say(
        "One file with the plots, reading, tables, data and code. It opens in any browser, with no connection.",
        quiet=True,
    )
    model_views.show_code(analysis.model, DATA_FILE, "Download the rows used, as CSV")


_VIEWS: dict[str, tuple[str, Callable[[Analysis], None]]] = {
    "reading": ("Reading", _reading),
    "tables": ("Coefficients and tests", lambda analysis: model_views.show_tables(analysis.model)),
    "plots": ("More plots", _more_plots),
    "collinearity": ("Collinearity", _collinearity),
    "rows": ("Every row", lambda analysis: model_views.show_rows(analysis.model)),
    "line-up": ("Is my plot bad?", _line_up),
    "compare": ("Compare", _compare),
    "report": ("Report and code", _report),
}


def show_views(analysis: Analysis) -> None:
    _VIEWS[choices.buttons("What to show", {slug: view[0] for slug, view in _VIEWS.items()}, "data view")][1](analysis)
    if example := analysis.source.example:
        say(f"Source: {example.source} Licence: {example.licence}.", quiet=True)
