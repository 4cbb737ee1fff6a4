"""What is wrong? The plots, the main finding beside them, and the rest below."""

import streamlit as st

from lmassume.diagnosis.findings import QUIET, STATUSES, UNKNOWN, Finding
from lmassume.diagnosis.steps import Step
from lmassume.figures import real_data
from lmassume.figures.extra_panels import EXTRA_PANELS
from lmassume.lab import link
from lmassume.model.remedies import MEAN, REMEDIES
from lmassume.simulation.settings import STORY
from lmassume.simulation.setup import Setup
from lmassume.ui import controls, plots, state
from lmassume.ui.pages.data.analysis import Analysis
from lmassume.ui.pages.data.builder import leave_out, new_formula, pin, recipe_place
from lmassume.ui.text import card, say, show_cards


def _applying(step: Step, analysis: Analysis) -> state.Change:
    """The model as it stands is pinned, so that Compare shows before beside after."""
    source, recipe = analysis.source, analysis.recipe
    change = pin(source, recipe)
    if step.rows:
        return change + leave_out(source, [*analysis.left_out, *step.rows])
    change += new_formula(source, step.formula or str(analysis.model.fit.formula))
    change += state.put(recipe_place(source, "family"), step.family or recipe.family)
    # A remedy for the mean is now written in the formula.
    if step.remedy or step.family or (recipe.remedy and REMEDIES[recipe.remedy].target == MEAN):
        change += state.put(recipe_place(source, "remedy"), step.remedy)
        change += state.put(recipe_place(source, "column"), step.column)
    return change


def _show_finding(found: Finding, analysis: Analysis) -> None:
    st.html(card(found.title, found.word, found.text))
    with controls.row(f"steps {found.topic}") as row:
        for number, step in enumerate(found.steps):
            row.button(step.label, _applying(step, analysis), primary=not number, restarts=True)
            row.note(step.result)
        row.note(found.advice)
        if found.alike:
            row.link("See one like it in the Lab", link.address("lab", Setup(*found.alike, setting=STORY)))


def headline(findings: list[Finding]) -> str:
    """As a card."""
    if (first := next((each for each in findings if each.needs_attention), findings[0])).needs_attention:
        return card(first.title, first.word, first.text)
    if handled := [each for each in findings if each.is_handled]:
        return card(handled[0].title, handled[0].word, handled[0].text, handled[0].advice)
    if all(each.status == UNKNOWN for each in findings):
        return card("No diagnosis", STATUSES[UNKNOWN], first.text)
    text = "That does not prove the model right: no plot can show a confounder or a biased sample."
    return card("Nothing clearly wrong", STATUSES[QUIET], text)


def _show_plots(analysis: Analysis) -> None:
    fit, extra, envelope, place = analysis.model.fit, "histogram", False, st.container()
    if fit.family.has_noise and not fit.flaw:
        with controls.row("plot options") as row:
            labels = {
                slug: each.label for slug, each in EXTRA_PANELS.items() if not each.needs_groups and slug != "against-x"
            }
            extra = row.menu("Extra panel", "panel", labels, default=extra)
            most = real_data.MOST_FOR_ENVELOPE
            reason = f"Available up to {most:,} rows." if fit.sample.n > most else ""
            envelope = row.toggle("Valid range", "envelope", disabled=reason, help="Where valid samples would lie.")
            envelope = envelope and not reason

    def draw() -> bytes:
        found, note = real_data.main_plots(fit, extra, envelope=envelope)
        return plots.packed(found, columns=3, height=185, captions=[note])

    with place:
        plots.show(analysis.once("plots", draw, extra, envelope), "data plots")


def show(analysis: Analysis) -> None:
    with st.container(key="beside-plots"):
        pictures, words = st.columns([7, 3], gap="small")
    with pictures:
        _show_plots(analysis)
    with words:
        waiting = st.empty()
        if analysis.is_large:
            waiting.html(card("Looking at the residuals", "pending"))
        findings = analysis.findings
        pressing = [each for each in findings if each.needs_attention]
        with waiting.container():
            if pressing:
                _show_finding(pressing[0], analysis)
            else:
                st.html(headline(findings))
    for found in pressing[1:]:
        _show_finding(found, analysis)
    if not analysis.model.fit.flaw:
        show_cards(card(each.title, each.word, each.text, each.advice) for each in findings if not each.needs_attention)
    say(f"{analysis.source.labelling} {analysis.diagnosis.note}", quiet=True)
