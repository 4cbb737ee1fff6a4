"""The views of the Two predictors page."""

from collections.abc import Callable
from functools import cache

import streamlit as st

from lmassume.api.fitting import fit_quietly
from lmassume.course.exhibits import planes
from lmassume.course.exhibits.collinearity import collinearity
from lmassume.figures.plot import Exhibit
from lmassume.files.examples import examples
from lmassume.simulation.planes import gallery
from lmassume.simulation.setup import Setup
from lmassume.ui import choices, plots, session
from lmassume.ui.text import say


def _show(exhibit: Exhibit, steady: str) -> None:
    plots.show_exhibit(exhibit, "space", columns=4, height=165, steady=steady)


def _plane() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        slug = choices.menu("Model", choices.labels_of(gallery()), "specimen", label_visibility="collapsed", width=300)
        seed = plots.new_sample_button("plane")
        st.markdown(r"$y_i = \beta_0 + \beta_1 x_i + \beta_2 x_{2i} + \varepsilon_i$", width="content")
    _show(planes.specimen(gallery()[slug], seed), slug)
    say(gallery()[slug].note)
    say(
        "The two outer surfaces hold 95% of the population. They are no confidence band: more data would not narrow "
        "them.",
        quiet=True,
    )


@cache
def _flowers() -> Exhibit:
    frame = examples()["iris"].frame()
    return planes.iris(fit_quietly(examples()["iris"].formula, frame.set_axis(frame.index + 1)).fit)


def _iris() -> None:
    _show(_flowers(), "iris")
    session.link_to_address("data?example=iris", "Add the species on the Real data page")
    say(f"Source: {examples()['iris'].source}", quiet=True)


def _interaction() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        formula = choices.buttons("Model", planes.TWIST_MODELS, "twist model")
        seed = plots.new_sample_button("twist")
    _show(planes.twist(formula, seed), "twist")
    st.markdown(
        r"With the term $\beta_3\,x\,x_2$, the slope in $x$ is $\beta_1 + \beta_3 x_2$: it depends on $x_2$, and the "
        "plane twists. Each main effect is then the slope where the *other* predictor is zero, so its p-value depends "
        "on where zero is. **The hierarchy principle** says to keep both anyway. Drop the main effect of $x_2$ and "
        "the slices must meet at $x = 0$, so the fit changes with an arbitrary choice of origin: compare the two "
        "residual SDs."
    )
    session.link_to("consequences", "What a missed interaction breaks", Setup("two-predictors", "interaction"))


def _collinearity() -> None:
    _show(collinearity(plots.new_sample_button("wobble")), "wobble")
    st.markdown(
        "When the points lie along one line on the floor, the plane can rock about it like a board on a fence. "
        r"The variance inflation factor, $\mathrm{VIF}_j = 1/(1 - R_j^2)$, says how many times that multiplies a "
        "slope's variance; $R_j^2$ comes from regressing that predictor on all the others, so it also finds ties "
        "that no pair shows. A VIF above 10 is a customary warning, not a broken assumption: the intervals widen and "
        "stay honest.\n\n"
        "Both repairs trade variance for bias. Dropping $x_2$ gives its credit to $x$. Ridge shrinks the slopes "
        "towards zero and each other, and has no ordinary t interval. It is flattered here twice: the true slopes are "
        "equal, and the best penalty was picked knowing the truth."
    )
    session.link_to("consequences", "The intervals under collinearity", Setup("two-predictors", "collinear"))


VIEWS: dict[str, tuple[str, Callable[[], None]]] = {
    "plane": ("The plane", _plane),
    "iris": ("Iris flowers", _iris),
    "interaction": ("Interaction", _interaction),
    "collinearity": ("Collinearity", _collinearity),
}
