"""How often the fault is noticed, next to how much it matters."""

from html import escape

from lmassume.figures.many_samples import detection_and_damage
from lmassume.simulation import sweeps
from lmassume.simulation.setup import Setup
from lmassume.ui import controls, plots
from lmassume.ui.progress import simulate_each
from lmassume.ui.scoreboard import with_error
from lmassume.ui.text import badge, markup_table, notify, say


def show(setup: Setup) -> None:
    options = {"n": "As n grows"} | ({"severity": "As severity grows"} if setup.scenario_entry.has_severity else {})
    with controls.row("sweep") as row:
        by_size = row.buttons("What to vary", "vary", options) == "n"
    say(
        "A test asks whether a fault can be seen, which gets easier with more rows. Whether it does harm is another "
        "question."
    )
    if setup.remedy:
        notify(["This view is of the plain fit, without the remedy."])
    points = simulate_each(sweeps.point, (sweeps.over_n if by_size else sweeps.over_severity)(setup))
    plots.show(plots.packed(detection_and_damage(points, by_size)), "sweep plots")
    say(setup.why)
    rows = [
        (
            f"{point.setup.n:,}" if by_size else f"{point.setup.severity:g}",
            with_error("coverage", point.detected),
            *(f"{badge(point.summary.verdicts[goal].word)} {escape(point.in_words(goal))}" for goal in (1, 2)),
        )
        for point in points
    ]
    test = f"{sweeps.own_test(setup).name} test fires"
    markup_table(
        ["n" if by_size else "Severity", test, "For the confidence interval", "For the prediction interval"], rows
    )
    say(
        "“Visible” means that the test fires in at least half of the samples; “harmful”, that the interval is "
        "strained or breaks.",
        quiet=True,
    )
    if setup.kind_entry.symptom is None:
        say("No test is made for this case, so RESET is shown: it fires about as often as chance allows.", quiet=True)
