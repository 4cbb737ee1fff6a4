"""Does it matter? One coefficient under other analyses, and over simulated samples like the student's."""

import streamlit as st

from lmassume.api.display import html_table
from lmassume.api.stakes import Stakes, slopes_of
from lmassume.errors import InputError
from lmassume.figures.coefficients import intervals_by_method
from lmassume.model.remedies import REMEDIES
from lmassume.simulation.long_run import Summary, summarised
from lmassume.simulation.verdicts import HOLDS
from lmassume.ui import controls, plots, state
from lmassume.ui.pages.data.analysis import Analysis
from lmassume.ui.progress import simulate_each
from lmassume.ui.scoreboard import show_scoreboard
from lmassume.ui.text import say, show_verdicts


def chosen_term(analysis: Analysis) -> str | None:
    term = state.read(("models", "terms", analysis.source.name), "")
    return term if term in slopes_of(analysis.model.fit) else None


def _show_simulation(analysis: Analysis, stakes: Stakes) -> None:
    likeness, in_force = stakes.likeness, analysis.model.remedy

    def simulate(slug: str) -> tuple[Summary | str, str]:
        try:
            study = likeness.study(REMEDIES.get(slug), stakes.level)
        except InputError as error:
            return str(error), str(error)
        return summarised(study, likeness, likeness.measures(study)), likeness.headline(study)

    def kept(slug: str) -> tuple[Summary | str, str]:
        return analysis.once(f"simulation {slug}", lambda: simulate(slug), stakes.term)

    slugs = list(dict.fromkeys(["", *([in_force.slug] if in_force else []), *stakes.remedies]))
    # The main figure is shown before the rest of the scoreboard is simulated.
    ((own, headline),) = simulate_each(kept, [in_force.slug if in_force else ""], lambda _: analysis.is_large)
    say(headline)
    if not isinstance(own, str):
        say("These verdicts also cover the fitted line and predictions, so they can be worse.", quiet=True)
        show_verdicts(own.verdicts)
    found = [summary for summary, _ in simulate_each(kept, slugs, lambda _: analysis.is_large)]
    is_sound = not isinstance(found[0], str) and {each.word for each in found[0].verdicts} == {HOLDS}
    show_scoreboard([REMEDIES.get(slug) for slug in slugs], found, "No remedy is needed." if is_sound else "")
    say(likeness.assumptions, quiet=True)


def show(analysis: Analysis) -> None:
    model, term = analysis.model, chosen_term(analysis)
    if slopes := slopes_of(model.fit):
        with controls.row("coefficient") as row:
            place = ("models", "terms", analysis.source.name)
            term = row.menu("The coefficient that I care about", place, {name: name for name in slopes})
    stakes = analysis.once("stakes", lambda: Stakes.of(model, analysis.recipe.design, term), term)
    table = analysis.once("sensitivity", lambda: stakes.shown, term)
    picture, numbers = st.columns([2, 3], gap="medium")
    with picture:
        plots.show(plots.packed([intervals_by_method(table, stakes.term)], height=110 + 36 * len(table)), "intervals")
    with numbers:
        say(stakes.conclusion)
        st.html(html_table(table.reset_index()))
    st.subheader("In data like yours")
    _show_simulation(analysis, stakes)
