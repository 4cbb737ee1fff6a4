"""One setup's damage: stacked intervals, the sampling distribution, and coverage along x."""

from dataclasses import replace
from html import escape

import streamlit as st

from lmassume.figures import many_samples, scatter
from lmassume.figures.panels import along_fitted
from lmassume.lab import link
from lmassume.simulation import long_run
from lmassume.simulation.hundred import COUNT, hundred
from lmassume.simulation.measures import MEASURES, Study
from lmassume.simulation.setup import Setup
from lmassume.ui import controls, plots, state
from lmassume.ui.progress import simulate_each
from lmassume.ui.scoreboard import with_error
from lmassume.ui.text import markup_table, say, show_verdicts
from lmassume.ui.workload import heavy_if
from lmassume.wording import level_percent, percent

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


def _intervals(setup: Setup) -> None:
    """Any interval, in either stack, can be opened."""
    setups = {"": setup, "valid": setup.baseline()}
    stacks = {side: heavy_if(each.is_slow, hundred)(each) for side, each in setups.items()}
    side, chosen = "valid" if state.read("of") == "valid" else "", state.read_number("interval", 1, 1, COUNT) - 1
    behind = replace(setups[side], seed=stacks[side].seeds[chosen], move=(), omit=())
    titles = f"A hundred {level_percent(setup.level)} intervals", "The same draws, valid model"
    reach = max(abs(end - each.truth).max() for each in stacks.values() for end in each.intervals[1:])
    scene = [
        many_samples.stacked_intervals(found, title, chosen if own == side else None, reach)
        for (own, found), title in zip(stacks.items(), titles, strict=True)
    ]
    fit, outcome = behind.fit(), "misses" if stacks[side].missed[chosen] else "catches"
    title = f"{'Valid sample' if side else 'Sample'} {chosen + 1}, which {outcome} it"
    sample = [replace(scatter.data_and_fit(fit, behind.population()), title=title), along_fitted(fit)[0]]
    left, right = st.columns([2, 1])
    with left:
        picks = plots.Picks("consequences", [state.put("of", own) for own in stacks], "interval")
        plots.show(plots.packed(scene, height=400, picks=picks), "intervals")
    with right:
        scene = [replace(plot, hint="") for plot in sample]
        plots.show(plots.packed(scene, columns=1, height=190, steady=setup.example.yname + setup.kind), "behind")
    with controls.row("interval") as row:
        row.number("Click an interval, or give its number", "interval", 1, 1, COUNT)
        row.button("Another hundred", state.step("seed", setup.seed, COUNT) + state.forget("move", "omit"))
        row.link("This sample in the Lab", link.address("lab", behind))


def _power(study: Study, baseline: Study) -> str:
    own, valid = (percent(each.measures["slope.rejection"].value) for each in (study, baseline))
    if study.true_slope == 0:
        return f"False alarms: the test finds a slope that is not there in {own} of samples; with no fault, in {valid}."
    return f"Power: the test finds the slope in {own} of samples; with no fault, in {valid}."


def show(setup: Setup) -> None:
    study, baseline = simulate_each(long_run.study, [setup, setup.baseline()])
    say(setup.story, quiet=True)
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
