"""What changes with a plane, an interaction, collinearity?"""

from functools import cache

import streamlit as st

from lmassume.api.fitting import fit_quietly
from lmassume.course.exhibits import planes
from lmassume.course.exhibits.collinearity import collinearity
from lmassume.figures.plot import Exhibit
from lmassume.files.examples import examples
from lmassume.simulation.planes import gallery
from lmassume.ui import controls, plots
from lmassume.ui.text import link_to, say


def _show(exhibit: Exhibit, steady: str, place: str = "severity") -> None:
    plots.show_exhibit(exhibit, "space", place=place, columns=4, height=165, steady=steady)


def _plane() -> None:
    with controls.row("plane") as row:
        slug, seed = row.menu("Model", "model", controls.labels_of(gallery())), row.new_sample()
        row.note("y = β₀ + β₁x + β₂x₂ + ε")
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
    link_to("data?example=iris", "Add the species on the Real data page")
    say(f"Source: {examples()['iris'].source}", quiet=True)


def _interaction() -> None:
    formulas = {str(number): formula for number, formula in enumerate(planes.TWIST_MODELS, 1)}
    with controls.row("twist") as row:
        number = row.buttons("Model", "terms", {key: planes.TWIST_MODELS[text] for key, text in formulas.items()})
        seed = row.new_sample()
    _show(planes.twist(formulas[number], seed), "twist", "strength")
    st.markdown(
        r"With the term $\beta_3\,x\,x_2$, the slope in $x$ is $\beta_1 + \beta_3 x_2$: it depends on $x_2$, and the "
        "plane twists. Each main effect is then the slope where the *other* predictor is zero, so its p-value depends "
        "on where zero is. **The hierarchy principle** says to keep both anyway. Drop the main effect of $x_2$ and "
        "the slices must meet at $x = 0$, so the fit changes with an arbitrary choice of origin: compare the two "
        "residual SDs."
    )
    link_to("consequences?scenario=two-predictors&kind=interaction", "What a missed interaction breaks")


def _collinearity() -> None:
    with controls.row("wobble") as row:
        seed = row.new_sample()
    _show(collinearity(seed), "wobble", "correlation")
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
    link_to("consequences?scenario=two-predictors&kind=collinear", "The intervals under collinearity")


def show() -> None:
    st.title("What changes with two predictors?")
    controls.show_views(
        {
            "plane": ("The plane", _plane),
            "iris": ("Iris flowers", _iris),
            "interaction": ("Interaction", _interaction),
            "collinearity": ("Collinearity", _collinearity),
        }
    )
