"""The Lab's setup as ordinary widgets, for the pages that share its link."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from lmassume.lab import link
from lmassume.model.remedies import REMEDIES
from lmassume.simulation import long_run
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.simulation.settings import setting_labels
from lmassume.simulation.setup import OVERRIDES, RANGES, Setup
from lmassume.ui import choices, session
from lmassume.ui.text import notify

_NUMBERS = {
    "n": ("Points (n)", 10),
    "level": ("Interval level", 0.01),
    "seed": ("Seed", 1),
}


def adopt_link() -> Mapping[str, str]:
    """Returns the arriving query, for any keys that the page has beside the setup's."""
    query = session.arriving_query()
    if any(key in query for key in (*link.KEYS, "mystery")):
        setup, notes = link.from_query(query)
        session.remember(setup)
        notify(notes)
    return query


def _change(field: str) -> None:
    setup, value = session.current(), st.session_state[f"setup {field}"]
    if field in {"scenario", "kind"}:
        session.remember(setup.of_kind(value) if field == "scenario" else setup.of_kind(setup.scenario, value))
        return
    resets: dict[str, Any] = dict.fromkeys(OVERRIDES) if field == "setting" else {}
    if field not in {"severity", "level", "remedy"}:
        resets |= {"move": (), "omit": ()}
    changes: dict[str, Any] = resets | {field: round(value, 6) if isinstance(value, float) else value}
    session.remember(replace(setup, **changes))


def _bound(field: str) -> dict[str, Any]:
    st.session_state[f"setup {field}"] = getattr(session.current(), field)
    return {"key": f"setup {field}", "on_change": _change, "args": (field,)}


def setup_controls() -> Setup:
    setup = session.current()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices.menu("Scenario", choices.labels_of(SCENARIOS), width=190, **_bound("scenario"))
        choices.menu("Kind", choices.labels_of(setup.scenario_entry.kinds), width=200, **_bound("kind"))
        choices.menu("Example", setting_labels(), width=150, **_bound("setting"))
        reason = None if setup.scenario_entry.has_severity else "A valid model has no fault to make worse."
        st.slider("Severity", 0.0, 1.0, step=0.05, disabled=bool(reason), help=reason, width=220, **_bound("severity"))
        refused = long_run.refusals(setup).keys() - {setup.remedy}
        offered = {
            slug: REMEDIES[slug].label for slug in (*setup.kind_entry.remedies, *REMEDIES) if slug not in refused
        }
        choices.menu("Remedy", {"": "None"} | offered, width=260, **_bound("remedy"))
        with st.popover("More"):
            for field, (label, step) in _NUMBERS.items():
                low, high, whole = RANGES[field]
                kind = int if whole else float
                st.number_input(label, kind(low), kind(high), step=kind(step), **_bound(field))
        session.link_to("lab", "Open in the Lab", setup)
    return setup
