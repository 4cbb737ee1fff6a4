"""What carries over to a yes/no response?"""

import streamlit as st

from lmassume.course.exhibits import logistic
from lmassume.simulation.draws import of_seed
from lmassume.simulation.logistic import OUTCOMES, REPLICATES, N, consequences
from lmassume.ui import controls, plots, state
from lmassume.ui.text import link_to, say, show_verdicts, text_table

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
    with controls.row("putts steps") as row:
        steps = {str(number): f"{number} · {step}" for number, step in enumerate(logistic.PUTT_STEPS, 1)}
        step = int(row.buttons("Step", "putts", steps)) - 1
    with st.container(key="prose"):
        plots.show_exhibit(logistic.putts(step), "putts", columns=2, height=230)


def _simulated() -> None:
    with controls.row("outcomes") as row:
        slug = row.menu("Outcomes", "outcomes", controls.labels_of(OUTCOMES), also=state.forget("remedy"))
        outcomes = OUTCOMES[slug]
        reason = "" if outcomes.remedy else "A straight logit has no fault to make worse, or to remedy."
        severity, seed = row.severity(1.0, 0.1, disabled=reason), row.new_sample()
        remedied = row.toggle(outcomes.remedy.label if outcomes.remedy else "Remedy", "remedy", disabled=reason)
    say(outcomes.story)
    experiment = outcomes.experiment(severity, remedied)
    fit = experiment.fit(experiment.draw(of_seed(seed, N)))
    plots.show_exhibit(logistic.binned(fit, experiment.population), "bins", place="bins", height=210, steady=slug)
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
    link_to("data?example=mtcars", "Fit one to real data")


def show() -> None:
    st.title("What carries over to a yes/no response?")
    controls.show_views(
        {
            "putts": ("Golf putts, step by step", _putts),
            "simulated": ("When a condition fails", _simulated),
            "conditions": ("Which conditions carry over", _conditions),
        }
    )
