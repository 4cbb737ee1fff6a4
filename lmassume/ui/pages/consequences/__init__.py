"""How bad is it over many samples, and which remedy helps?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from lmassume.lab import link
from lmassume.lab.view import view_from_query
from lmassume.model.remedies import REMEDIES
from lmassume.simulation import long_run
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.simulation.settings import STORY, setting_labels
from lmassume.simulation.setup import OVERRIDES, RANGES, Setup
from lmassume.ui import controls, state
from lmassume.ui.pages.consequences import damage, detection, overview, remedies
from lmassume.ui.text import notify, say

_VIEWS = {
    "damage": ("The damage", damage.show),
    "detection": ("Detection against damage", detection.show),
    "remedies": ("Remedies", remedies.show),
    "overview": ("What breaks what", overview.show),
}
_NUMBERS = {"n": "Points (n)", "level": "Interval level", "seed": "Seed"}
_FIRST = Setup("heteroscedastic", severity=1.0, setting=STORY)


def _setup_controls(setup: Setup, refusals: dict[str, str], view: str) -> None:
    """The overview is of every kind, with no remedy."""
    unedited, is_overview = state.forget("move", "omit", "interval", "of"), view == "overview"
    lost = link.to_query(setup).keys() - link.to_query(setup.of_kind(setup.scenario)).keys()
    new_kind = unedited + state.forget("remedy", *sorted(lost))
    with controls.row("setup") as row:
        if not is_overview:
            scenarios, kinds = controls.labels_of(SCENARIOS), controls.labels_of(setup.scenario_entry.kinds)
            row.menu("Scenario", "scenario", scenarios, value=setup.scenario, also=new_kind + state.forget("kind"))
            row.menu("Kind", "kind", kinds, value=setup.kind, also=new_kind + state.put("scenario", setup.scenario))
        examples = setting_labels() | ({"own": "My own"} if setup.is_overridden else {})
        shown = "own" if setup.is_overridden else setup.setting
        row.menu("Example", "setting", examples, value=shown, also=unedited + state.forget(*OVERRIDES))
        is_fixed = not (is_overview or setup.scenario_entry.has_severity)
        row.severity(
            0.6, 0.05, value=setup.severity, disabled="A valid model has no fault to make worse." if is_fixed else ""
        )
        if not is_overview:
            offered = {slug: REMEDIES[slug].label for slug in (*setup.kind_entry.remedies, *REMEDIES)}
            row.menu("Remedy", "remedy", {"": "None"} | offered, value=setup.remedy, refused=refusals)
        with row.popover("More") as more:
            for key, label in _NUMBERS.items():
                value, (low, high, _) = getattr(setup, key), RANGES[key]
                more.number(label, key, value, low, high, value=value, also=[] if key == "level" else unedited)
        row.link("Open in the Lab", link.address("lab", setup))


def show() -> None:
    st.title("How bad is it, and what helps?")
    query = state.visit().query
    setup, notes = link.from_query(query)
    if not query.keys() & {*link.KEYS, "mystery"}:
        controls.settle("setup", state.put_all(link.to_query(setup := _FIRST)))
    elif view_from_query(query)[0].hidden:
        say("This sample is a mystery, and its consequences would give it away.")
        with controls.row("reveal") as row:
            row.button("Reveal", state.forget("mystery", "hidden") + state.put_all(link.to_query(setup)), primary=True)
        return
    refusals = long_run.refusals(setup)
    _setup_controls(setup, refusals, state.read("view", ""))
    if setup.remedy in refusals:
        notes.append(f"{refusals[setup.remedy]} The plain fit is shown.")
        setup = replace(setup, remedy="")
    notify(notes)
    controls.show_views({slug: (label, partial(view, setup)) for slug, (label, view) in _VIEWS.items()})
