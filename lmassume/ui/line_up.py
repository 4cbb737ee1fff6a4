"""The line-up as a game, for Practice and for a student's own model."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from lmassume.diagnosis.null_residuals import RULES, SIZE, line_up
from lmassume.errors import InputError
from lmassume.figures.line_up import LINE_UP_PANELS, line_up_plots
from lmassume.model.fit import Fit
from lmassume.ui import choices, plots
from lmassume.ui.text import notify, say

NONE = -1
PANEL_LABELS = choices.labels_of(LINE_UP_PANELS)


def play(batch: Fit, position: int, panel: str, guess: int | None, on_guess: Callable[[int], None]) -> None:
    """The real plot is named only once there is a guess."""
    found = line_up_plots(batch, panel)
    if guess is not None:
        found = [replace(plot, checks="your pick" * (number == guess)) for number, plot in enumerate(found)]
        found[position] = replace(found[position].spotlit(), title=f"{position + 1}: the real one", checks="")
    scene = plots.packed(found, columns=6, height=140, picks="plot" if guess is None else None)
    plots.show(scene, "line-up", on_guess if guess is None else None)
    if guess is None:
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            for number in range(SIZE):
                st.button(str(number + 1), on_click=on_guess, args=(number,))
            st.button("None stands out", on_click=on_guess, args=(NONE,))


def for_own_model(fit: Fit, identity: int) -> None:
    panel = choices.menu("Panel", PANEL_LABELS, "line-up panel", width=260)
    seed = st.session_state.get("line-up round", 0) + identity % 2**32 + list(PANEL_LABELS).index(panel)
    try:
        batch, position = line_up(fit, seed)
    except InputError as error:
        notify([str(error)])
        return
    say(f"{RULES} You have already seen yours above, so a friend who has not makes a fairer judge.")
    asked, guess = st.session_state.get("line-up guess", (None, None))
    guess = guess if asked == (seed, panel) else None
    play(
        batch,
        position,
        panel,
        guess,
        lambda choice: st.session_state.update({"line-up guess": ((seed, panel), choice)}),
    )
    if guess is None:
        return
    if guess == position:
        say("You found it. That suggests that your residuals differ from valid ones in this panel; judge by how much.")
    else:
        say(f"Yours was number {position + 1}. It passed for valid here, which is reassuring but proves nothing.")
    st.button(
        "Another line-up", on_click=st.session_state.update, args=({"line-up round": seed - identity % 2**32 + 100},)
    )
