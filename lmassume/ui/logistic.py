"""The views of the Logistic page."""

from collections.abc import Callable

import streamlit as st

from lmassume.course.exhibits import logistic
from lmassume.simulation.draws import of_seed
from lmassume.simulation.logistic import OUTCOMES, REPLICATES, N, consequences
from lmassume.ui import choices, plots, session
from lmassume.ui.text import say, show_verdicts, text_table

_CONDITIONS = (
    ("Linearity", "Yes, of the log odds", "The empirical logit plot, and binned residuals."),
    ("Independence", "Yes", "How the data were collected. Clusters can make the intervals too narrow."),
    ("Random sampling or assignment", "Yes", "How the rows were chosen. No plot can show it."),
    ("No row with undue influence", "Yes", "Cook's distance, as before."),
    ("Constant variance", "No", "The variance is p(1 − p), so it changes with the mean by design."),
    ("Normal errors", "No", "Each outcome is 0 or 1. The Wald intervals rely on a large sample instead."),
    ("No separation", "New", "If the predictors split the outcomes perfectly, the best slope is infinite."),
)


def _putts() -> None:
    steps = {number: f"{number + 1} · {step}" for number, step in enumerate(logistic.PUTT_STEPS)}
    step = choices.buttons("Step", steps, "putt step")
    with st.container(key="prose"):
        plots.show_exhibit(logistic.putts(step), "putts", columns=2, height=230)


def _simulated() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        slug = choices.menu("Outcomes", choices.labels_of(OUTCOMES), "outcomes", width=210)
        outcomes = OUTCOMES[slug]
        reason = None if outcomes.remedy else "A straight logit has no fault to make worse, or to remedy."
        severity = st.slider("Severity", 0.0, 1.0, 1.0, 0.1, disabled=bool(reason), help=reason, width=200)
        seed = plots.new_sample_button("yes no")
        label = outcomes.remedy.label if outcomes.remedy else "Remedy"
        remedied = st.toggle(label, key=f"remedy {slug}", disabled=bool(reason), help=reason)
    say(outcomes.story)
    experiment = outcomes.experiment(severity, remedied)
    fit = experiment.fit(experiment.draw(of_seed(seed, N)))
    plots.show_exhibit(logistic.binned(fit, experiment.population), "bins", height=210, steady=slug)
    show_verdicts(consequences(slug, 0.0 if reason else severity, remedied))
    say(
        f"From {REPLICATES} simulated samples of {N} rows. The mean of y is the probability of a success, and the "
        "slope is in log odds. Few bins hide a bend and many add noise: the plot is a visual check, not a test. Half "
        "a success and half a failure are added to each bin, so that none has an infinite logit.",
        quiet=True,
    )


def _conditions() -> None:
    st.latex(r"Y_i \text{ is 1 with probability } p_i, \qquad \log\frac{p_i}{1 - p_i} = \beta_0 + \beta_1 x_i")
    text_table(["Condition", "Needed for a logistic model?", "How to check it, or why not"], _CONDITIONS)
    session.link_to_address("data?example=mtcars", "Fit one to real data")


VIEWS: dict[str, tuple[str, Callable[[], None]]] = {
    "putts": ("Golf putts, step by step", _putts),
    "simulated": ("When a condition fails", _simulated),
    "conditions": ("Which conditions carry over", _conditions),
}
