"""One setup's damage: stacked intervals, the sampling distribution, and coverage along x."""

import math
from dataclasses import replace
from html import escape

import streamlit as st

from lmassume.figures import many_samples, scatter
from lmassume.figures.panels import along_fitted
from lmassume.simulation import long_run
from lmassume.simulation.hundred import COUNT, hundred
from lmassume.simulation.measures import MEASURES, Measure, Study, is_rate
from lmassume.simulation.setup import Setup
from lmassume.ui import plots, session
from lmassume.ui.consequences.progress import simulate_each
from lmassume.ui.text import markup_table, say, show_verdicts
from lmassume.ui.workload import heavy_if
from lmassume.wording import level_percent, percent, to_error

_LABELS = {
    "slope.bias": "Bias of the slope",
    "slope.sd": "Actual SD of the slope",
    "slope.se": "Its average reported standard error",
    "slope.coverage": "Intervals that catch the true slope",
    "slope.rejection": "Tests that reject a slope of zero",
    "mean.coverage": "Intervals that catch the true mean",
    "prediction.coverage": "New points caught",
    "prediction.coverage.low": "New points caught at low x",
    "prediction.coverage.high": "New points caught at high x",
    "prediction.miss.below": "New points below the interval",
    "prediction.miss.above": "New points above the interval",
}


def with_error(name: str, measure: Measure | None) -> str:
    """Rounded to match its Monte Carlo error, and followed by two of them."""
    if measure is None or math.isnan(measure.value):
        return "–"
    if math.isinf(measure.value):
        return "unbounded"
    scale, unit = (100, "%") if is_rate(name) else (1, "")
    value, error = scale * measure.value, scale * measure.error
    if not error:
        return f"{value:.0f}{unit}"
    return f"{to_error(value, error)}{unit} ± {to_error(2 * error, error)}"


def _intervals(setup: Setup) -> None:
    found, valid = heavy_if(setup.is_slow, hundred)(setup), hundred(setup.baseline())
    chosen = st.session_state.setdefault("chosen interval", 1) - 1
    behind = replace(setup, seed=found.seeds[chosen], move=(), omit=())
    fit, title = behind.fit(), f"A hundred {level_percent(setup.level)} intervals"
    reach = max(abs(end - each.truth).max() for each in (found, valid) for end in each.intervals[1:])
    scene = [
        many_samples.stacked_intervals(found, title, chosen, (found.truth - reach, found.truth + reach)),
        many_samples.stacked_intervals(
            valid, "The same draws, valid model", None, (valid.truth - reach, valid.truth + reach)
        ),
    ]
    sample = [
        replace(
            scatter.data_and_fit(fit, setup.population()),
            title=f"Sample {chosen + 1}, which {'misses' if found.missed[chosen] else 'catches'} it",
        ),
        along_fitted(fit)[0],
    ]
    left, right = st.columns([2, 1])
    with left:
        plots.show(
            plots.packed(scene, height=400, picks="nearest"),
            "intervals",
            lambda row: st.session_state.update({"chosen interval": min(COUNT, max(1, row))}),
        )
    with right:
        plots.show(
            plots.packed([replace(plot, hint="") for plot in sample], columns=1, height=190, steady=setup.kind),
            "behind",
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        say("Click an interval, or give its number, to see the sample behind it.", quiet=True)
        st.number_input(
            "Interval to look behind", 1, COUNT, key="chosen interval", label_visibility="collapsed", width=130
        )
        st.button("Another hundred", on_click=session.remember, args=(replace(behind, seed=found.seeds[-1] + 1),))
        session.link_to("lab", "This sample in the Lab", behind)


def _power(study: Study, baseline: Study) -> str:
    own, valid = (percent(each.measures["slope.rejection"].value) for each in (study, baseline))
    if study.true_slope == 0:
        return f"False alarms: the test finds a slope that is not there in {own} of samples; with no fault, in {valid}."
    return f"Power: the test finds the slope in {own} of samples; with no fault, in {valid}."


def show(setup: Setup) -> None:
    study, baseline = simulate_each(long_run.study, [setup, setup.baseline()])
    show_verdicts(long_run.summary(setup).verdicts)
    scene = many_samples.along_x(study, baseline)
    if "slope" in study.scores:
        say(_power(study, baseline))
        _intervals(setup)
        p_values = simulate_each(long_run.null_p_values, [setup, setup.baseline()])
        scene = [many_samples.sampling_distribution(study, baseline), many_samples.null_p_values(*p_values), *scene]
    else:
        say("This remedy changes what the slope means, so it is scored on what it says about y, on the original scale.")
    st.subheader(f"Over {study.replicates:,} samples")
    plots.show(plots.packed(scene, columns=3), "long run")
    rows = [
        (escape(_LABELS[name]), with_error(name, study.measures.get(name)), with_error(name, baseline.measures[name]))
        for name in MEASURES
        if name in _LABELS
    ]
    markup_table(["Measure", "This setup", many_samples.BASELINE], rows)
    say(
        "± gives two Monte Carlo errors: how far another run of the simulation could land. x is redrawn in every "
        "sample.",
        quiet=True,
    )
