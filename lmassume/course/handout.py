"""A page to print: a line-up or a set of mystery samples, with the key on a page of its own."""

import random
from collections.abc import Sequence
from dataclasses import replace

from lmassume.api.report import embedded, render
from lmassume.course.mysteries import NAMEABLE, VALID, Level, kinds_of, mystery, shows
from lmassume.diagnosis.null_residuals import RULES, line_up
from lmassume.figures.extra_panels import PANELS
from lmassume.figures.line_up import line_up_plots
from lmassume.figures.plot import Plot
from lmassume.lab import link
from lmassume.simulation.setup import Setup
from lmassume.wording import sentence

N, LETTERS = 120, "ABCDE"


def _evidence(setup: Setup) -> str:
    """It names no panel, since the sheet shows only some."""
    symptom, fit = setup.kind_entry.symptom, setup.fit()
    if symptom is None:
        return setup.kind_entry.why
    return sentence(symptom.measure(fit)[0]) + " That is faint in this sample." * (not shows(setup, fit))


def _page(
    title: str,
    task: str,
    plots: Sequence[Plot],
    columns: int,
    height: int,
    key: Sequence[tuple[str, Setup]],
    address: str,
) -> bytes:
    answers = [
        {
            "lead": lead,
            "name": f"{setup.scenario_entry.problem} ({setup.kind_entry.label.lower()})",
            "look": _evidence(setup),
            "link": link.address(address, setup),
        }
        for lead, setup in key
    ]
    figure = embedded(plots, columns, height, static=True)
    return render("handout.html", title=title, task=task, plots=figure, answers=answers)


def line_up_handout(panel: str, level: Level, seed: int, address: str) -> bytes:
    faults = kinds_of([slug for slug in NAMEABLE if slug != VALID], panel)
    setup = mystery(random.Random(seed), level, N, faults)
    batch, position = line_up(setup.fit(), seed)
    task, key = (
        f"{RULES} Circle the one that stands out, and say why.",
        [(f"The real plot is number {position + 1}", setup)],
    )
    return _page(f"Line-up {seed}: {PANELS[panel].label}", task, line_up_plots(batch, panel), 3, 185, key, address)


def mystery_handout(level: Level, seed: int, address: str) -> bytes:
    dice = random.Random(seed)
    setups = {letter: mystery(dice, level, N, kinds_of(list(NAMEABLE))) for letter in LETTERS}
    plots = []
    for letter, setup in setups.items():
        fit = setup.fit()
        for slug in ("fitted", "qq", "leverage", "order"):
            plot = PANELS[slug].build(fit)
            title = f"{letter}: {plot.title.replace('Residuals ', '')}"
            plots.append(replace(plot, title=title, x=replace(plot.x, title=""), y=replace(plot.y, title="")))
    problems = "; ".join(each.problem.lower() for each in NAMEABLE.values())
    task = (
        "Each row shows the residuals of one sample. Give each a diagnosis, and mark your evidence. Choose from: "
        f"{problems}."
    )
    return _page(f"Mystery samples {seed}", task, plots, 4, 150, list(setups.items()), address)
