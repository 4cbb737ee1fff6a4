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
from lmassume.lab import link
from lmassume.simulation.settings import STORY
from lmassume.simulation.setup import Setup
from lmassume.ui import controls, line_up, model_views, plots, state
from lmassume.ui.memory import latest
from lmassume.ui.pages.data.builder import alternatives, keep_formula, pin_place, recipe_place
from lmassume.ui.pages.data.recipe import Recipe, resolve
from lmassume.ui.pages.data.source import Source
from lmassume.ui.text import card, link_to, notify, say
from lmassume.ui.workload import heavy, heavy_if

_Result = TypeVar("_Result")
LARGE_TABLE, MOST_CORRELATED = 50_000, 15


@dataclass(frozen=True)
class Analysis:
    source: Source
    recipe: Recipe
    plain: FittedModel
    model: FittedModel

    def once(self, slot: str, compute: Callable[[], _Result], *options: Hashable) -> _Result:
        return _once(self.source, self.recipe, slot, compute, *options)


def _once(source: Source, recipe: Recipe, slot: str, compute: Callable[[], _Result], *options: Hashable) -> _Result:
    return latest(slot, (source.version, recipe, options), heavy_if(source.frame.size > LARGE_TABLE, compute))


def analyse(source: Source, recipe: Recipe) -> Analysis | None:
    try:
        plain = model = _once(source, recipe, "plain", partial(recipe.plain_fit, source))
    except InputError as error:
        notify([str(error)], "bad")
        return None
    notes = []
    try:
        model = _once(source, recipe, "remedied", partial(recipe.remedied, plain))
    except InputError as error:
        notes.append(f"{error} The plain fit is shown.")
    if model.fit.formula != plain.fit.formula:
        notes.append(f"With the remedy, the model is {model.fit.formula}.")
    if recipe.left_out.strip():
        notes.append(
            f"Refitted without rows {recipe.left_out}. Leaving a row out needs a reason from outside the data."
        )
    notify([*notes, *model.notes])
    return Analysis(source, recipe, plain, model)


def show_plots(analysis: Analysis) -> None:
    source, fit, extra, envelope = analysis.source, analysis.model.fit, "histogram", False
    with controls.row("plot options") as row:
        alternatives(row, source, analysis.recipe)
        pin = keep_formula(source, analysis.recipe) + state.gather(pin_place(source), recipe_place(source))
        row.button(
            "Pin this model", pin + state.put("view", "compare"), help="Keep it, to compare the next one beside it."
        )
        if fit.family.has_noise and not fit.flaw:
            labels = {
                slug: each.label for slug, each in EXTRA_PANELS.items() if not each.needs_groups and slug != "against-x"
            }
            extra = row.menu("Extra panel", "panel", labels, default=extra, unlabelled=True)
            most = real_data.MOST_FOR_ENVELOPE
            reason = f"Available up to {most:,} rows." if fit.sample.n > most else ""
            envelope = (
                row.toggle("Valid range", "envelope", disabled=reason, help="Where valid samples would lie.")
                and not reason
            )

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
    for found in analysis.once("reading", lambda: read_model(model.fit, analysis.recipe.design, model.remedy)):
        words, onward = st.columns([4, 1], vertical_alignment="center")
        words.html(card(found.topic, found.status, found.text, found.next_step and f"Next: {found.next_step}"))
        if found.alike:
            with onward:
                link_to(link.address("lab", Setup(*found.alike, setting=STORY)), "See it in the Lab")


def _more_plots(analysis: Analysis) -> None:
    model = analysis.model

    def draw() -> bytes:
        found = real_data.further_plots(model.fit, model.data.iloc[model.positions], analysis.recipe.design)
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


def _describe(model: FittedModel, recipe: Recipe) -> str:
    extras = [
        model.remedy.label if model.remedy else "",
        recipe.left_out.strip() and f"without rows {recipe.left_out}",
    ]
    return "; ".join([str(model.fit.formula), *filter(None, extras)])


def _pinned(source: Source) -> tuple[str, FittedModel] | None:
    """Its recipe is fitted to the table as that is now."""
    if not (stored := state.read(pin_place(source), {})):
        return None
    recipe, dropped = resolve(stored, source)
    try:
        if dropped:
            raise InputError(next(iter(dropped.values())))
        model = _once(source, recipe, "pinned", lambda: recipe.remedied(recipe.plain_fit(source)))
    except InputError as error:
        notify([f"The pinned model cannot be fitted to this table. {error}"])
        return None
    return _describe(model, recipe), model


def _compare(analysis: Analysis) -> None:
    other = _pinned(analysis.source)
    if state.read(pin_place(analysis.source)):
        with controls.row("unpin") as row:
            row.button("Unpin", state.forget(pin_place(analysis.source)))
    if other is None and analysis.model is analysis.plain:
        say("Press “Pin this model”, then change the formula, or pick a remedy, to see two models side by side.")
        return
    earlier = (
        ("Pinned", *other)
        if other
        else ("Before the remedy", _describe(analysis.plain, analysis.recipe), analysis.plain)
    )
    sides = (earlier, ("Now", _describe(analysis.model, analysis.recipe), analysis.model))
    for side, (place, (when, title, model)) in enumerate(zip(st.columns(2, gap="large"), sides, strict=True)):
        with place:
            say(f"{when}: {title}")

            def draw(model: FittedModel = model) -> tuple[bytes, list[str]]:
                fit = model.fit
                found = thinned([real_data.overview(fit)] if fit.flaw else real_data.panels(fit), fit.sample.n)[0]
                return plots.packed(found, columns=2, height=180), list(model_tables(model).values())[:2]

            scene, tables = analysis.once(f"compare {side}", draw, title, repr(state.read(pin_place(analysis.source))))
            plots.show(scene, f"compare {side}")
            st.html("<br>".join(tables))
    say(
        "R² and AIC compare two models only if both have the same response, on the same scale, and the same rows.",
        quiet=True,
    )


def _line_up(analysis: Analysis) -> None:
    line_up.for_own_model(analysis.model.fit)


def _report(analysis: Analysis) -> None:
    source, recipe = analysis.source, analysis.recipe
    notes = [*source.notes, *[f"Refitted without rows {recipe.left_out}."] * bool(recipe.left_out.strip())]
    build = heavy(lambda: report(analysis.model, source.title, recipe.design, notes))
    with controls.row("report") as row:
        row.download("Download the report", "report.html", build, primary=True)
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
    controls.show_views({slug: (label, partial(view, analysis)) for slug, (label, view) in _VIEWS.items()})
    if example := analysis.source.example:
        say(f"Source: {example.source} Licence: {example.licence}.", quiet=True)
