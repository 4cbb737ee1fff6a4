"""The line-up as a game, for Practice and for a student's own model."""

import zlib
from collections.abc import Callable
from dataclasses import replace

from lmassume.diagnosis.null_residuals import RULES, SIZE, line_up
from lmassume.figures.line_up import LINE_UP_PANELS, line_up_plots
from lmassume.model.fit import Fit
from lmassume.ui import controls, plots, state
from lmassume.ui.text import say

NONE = -1
PANEL_LABELS = controls.labels_of(LINE_UP_PANELS)


def play(batch: Fit, position: int, panel: str, guess: int | None, answer: Callable[[int], state.Change]) -> None:
    """The real plot is named only once there is a guess."""
    found, picks = line_up_plots(batch, panel), None
    if guess is None:
        picks = plots.Picks(state.visit().page, [answer(number) for number in range(SIZE)])
    else:
        found = [
            replace(plot, title=f"{guess + 1}: your pick") if at == guess else plot for at, plot in enumerate(found)
        ]
        found[position] = replace(found[position].spotlit(), title=f"{position + 1}: the real one", checks="")
    plots.show(plots.packed(found, columns=6, height=140, picks=picks), "line-up")
    if guess is None:
        with controls.row("line-up answers") as row:
            for number in range(SIZE):
                row.button(str(number + 1), answer(number))
            row.button("None stands out", answer(NONE))


def for_own_model(fit: Fit) -> None:
    with controls.row("line-up panel") as row:
        panel = row.menu("Panel", "line-up", PANEL_LABELS)
    turn = state.read_number("turn", 1, 1, 10**9)
    # A guess names its line-up, so that it does not outlive the model.
    seed = zlib.crc32(f"{panel} {turn}".encode() + fit.residuals.astype("float32").tobytes())
    batch, position = line_up(fit, seed)
    say(f"{RULES} You have already seen yours above, so a friend who has not makes a fairer judge.")
    guess = {f"{seed}:{number}": number for number in range(NONE, SIZE)}.get(state.read("guess", ""))
    play(batch, position, panel, guess, lambda number: state.put("guess", f"{seed}:{number}"))
    if guess is None:
        return
    if guess == position:
        say("You found it. That suggests that your residuals differ from valid ones in this panel; judge by how much.")
    else:
        say(f"Yours was number {position + 1}. It passed for valid here, which is reassuring but proves nothing.")
    with controls.row("line-up again") as row:
        row.button("Another line-up", state.step("turn", 1) + state.forget("guess"))
