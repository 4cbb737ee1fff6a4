"""What the Lab shows for one link: the sample at the severities around the slider, as plots and words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lmassume.diagnosis.evidence import after_moving, where_to_look
from lmassume.errors import InputError
from lmassume.figures import scatter
from lmassume.figures.envelope import with_envelopes
from lmassume.figures.extra_panels import EXTRA_PANELS
from lmassume.figures.packing import pack
from lmassume.figures.panels import four_panels
from lmassume.figures.plot import Plot, across
from lmassume.lab import link
from lmassume.lab.view import View, view_from_query
from lmassume.model.fit import Fit
from lmassume.model.sample import Sample
from lmassume.simulation import long_run, verdicts
from lmassume.simulation.setup import OVERRIDES, SEVERITIES, Setup
from lmassume.wording import figure, split_unit

# Keeps an update under 250 KB: all 21 frames at n = 250, fewer as n grows.
POINTS_PER_UPDATE = 21 * 250


def _severities(setup: Setup, view: View) -> Sequence[float]:
    if not setup.scenario_entry.has_severity or setup.severity not in SEVERITIES:
        return [setup.severity]
    moves_x = setup.population([0, 1]).moves_x  # Then x and the leverages are sent for each frame too.
    count = max(1, int(POINTS_PER_UPDATE / setup.n * (0.9 if moves_x else 1)))
    if view.envelope or view.bands or setup.remedy_entry:  # These cost more for each frame.
        count = max(1, count // 3)
    start = max(0, min(SEVERITIES.index(setup.severity) - count // 2, len(SEVERITIES) - count))
    return SEVERITIES[start : start + count]


def _data_plot(setup: Setup, view: View, severities: Sequence[float], sample: Sample, fit: Fit) -> Plot:
    hint = "Hold a point to drag it, or click to leave it out."
    level = setup.level if view.bands else None
    symptom = None if view.hidden or fit.model.prepare else setup.kind_entry.symptom
    flagged = symptom.suspect(fit) if symptom and symptom.suspect else None
    plot = scatter.data_and_fit(
        fit,
        setup.population(severities),
        setup.kept(sample),
        truth=not view.hidden,
        level=level,
        hint=hint,
        flagged=flagged,
    )
    if setup.omit:
        plot = plot.plus(scatter.left_out(sample, setup.omit))
    if setup.move or setup.omit:
        earlier, name = replace(setup, move=(), omit=()), "Before your edits"
        if setup.omit:
            earlier, name = replace(setup, omit=()), "With every point"
    elif setup.remedy_entry and not fit.model.changes_only_intervals:
        earlier, name = replace(setup, remedy=""), "Before the remedy"
    else:
        return plot
    other = earlier.fit(earlier.sample(severities))
    return plot.plus(scatter.fitted_line(other, across(other.sample["x"]), role="second", name=name, thin=True))


def _extra_panel(setup: Setup, view: View, fit: Fit) -> str:
    # The scenario's own panel would give a mystery away.
    slug = view.panel or ("order" if view.hidden else setup.kind_entry.panel)
    if slug == "cook" and fit.is_robust and not view.panel:
        return "studentised"
    unpaired = "group" not in fit.sample.variables or (
        setup.remedy_entry is not None and not setup.remedy_entry.predicts_rows
    )
    return "lag" if EXTRA_PANELS[slug].needs_groups and unpaired else slug


def _fit_in_words(fit: Fit) -> list[str]:
    """For each frame, as an equation where there is one slope."""
    x, y = (split_unit(fit.sample.title(name))[0] for name in "xy")
    coefficients = np.atleast_2d(fit.solution.coefficients)
    terms = {"x": x, "log(x)": f"log {x}", "sqrt(x)": f"√{x}"}
    if len(fit.matrix.names) != 2:
        return [f"Fitted: {fit.model.formula}."]
    powers = np.broadcast_to(fit.power.exponent if fit.power else 1, len(coefficients))
    responses = {0: f"log {y}", 0.5: f"√{y}", 1: y}
    return [
        f"Fitted: {responses.get(power, f'{y} to the power {power:g}')} = {figure(intercept, 3)} "
        f"{'−' if slope < 0 else '+'} {figure(abs(slope), 4)} × {terms[fit.matrix.names[1]]}."
        for (intercept, slope), power in zip(coefficients, powers, strict=True)
    ]


def _draw(setup: Setup, view: View, severities: Sequence[float]) -> tuple[list[Plot], dict[str, Any]]:
    sample = setup.sample(severities)
    fit = setup.fit(sample)
    panel, panels = _extra_panel(setup, view, fit), four_panels(fit)
    if view.envelope:
        panels = with_envelopes(panels, fit)
    plots = [_data_plot(setup, view, severities, sample, fit), *panels[:2], EXTRA_PANELS[panel].build(fit), *panels[2:]]
    look = after_moving(fit) if setup.move else where_to_look(setup.kind_entry.symptom, fit)
    words = {"look": look, "fitted": _fit_in_words(fit)}
    return plots, words | {"severities": severities, "panel": panel, "grouped": "group" in fit.sample.variables}


def _draw_what_can_be(setup: Setup, view: View, single: bool) -> tuple[list[Plot], dict[str, Any]]:
    """A remedy can fail at some severities only: then try the one on show, and last do without it."""
    shown = replace(setup, remedy="") if view.before else setup
    for severities in ([] if single else [_severities(shown, view)]) + [[setup.severity]]:
        try:
            return _draw(shown, view, severities)
        except InputError as error:
            reason = str(error)
    plots, words = _draw(replace(setup, remedy=""), view, [setup.severity])
    return plots, words | {"refusal": f"{reason} The plain fit is shown."}


def frames(query: Mapping[str, str]) -> bytes:
    """With `single`, only the frame on show, which is quicker while a point is dragged."""
    (setup, mistakes), (view, notes) = link.read(query), view_from_query(query)
    plots, words = _draw_what_can_be(setup, view, "single" in query)
    if view.hidden:
        words["mysteries"] = [link.mystery(replace(setup, severity=severity)) for severity in words["severities"]]
    else:
        words |= {"story": setup.story, "why": setup.why}
    words |= {"notes": [*(each.note for each in mistakes), *notes], "causes": [each.cause for each in mistakes]}
    words["example"] = {key: getattr(setup.asked, key) for key in OVERRIDES}
    return pack(plots, query=link.to_query(setup) | view.to_query(), **words)


def lab_verdicts(query: Mapping[str, str]) -> dict[str, Any]:
    setup = link.from_query(query)[0]
    found, refusals = long_run.summary_or_reason(setup), long_run.refusals(setup)
    if isinstance(found, str):
        return {"verdicts": [{"word": verdicts.UNSCORED, "evidence": ""}] * 3, "method": found, "refusals": refusals}
    error_bound = max(measure.error for name, measure in found.measures.items() if "coverage" in name)
    method = (
        f"From {found.replicates:,} simulated samples, x redrawn each time; rates are good to "
        f"±{np.ceil(200 * error_bound):.0f}%."
    )
    return {"verdicts": [vars(verdict) for verdict in found.verdicts], "method": method, "refusals": refusals}
