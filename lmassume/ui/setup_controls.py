"""The Lab's setup as ordinary widgets, for the pages that share its link."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from lmassume.lab import link
from lmassume.model.remedies import REMEDIES
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.simulation.setup import RANGES, Setup
from lmassume.ui import choices, session
from lmassume.ui.text import notify

_NUMBERS = {
    "n": ("Points (n)", 10),
    "noise": ("Noise (error SD)", 0.5),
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
    resets: dict[str, Any] = {"kind": "", "remedy": ""} if field == "scenario" else {}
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
        choices.menu("Kind", choices.labels_of(setup.family.kinds), width=200, **_bound("kind"))
        reason = None if setup.family.has_severity else "A valid model has no fault to make worse."
        st.slider("Severity", 0.0, 1.0, step=0.05, disabled=bool(reason), help=reason, width=220, **_bound("severity"))
        suggested = {slug: REMEDIES[slug].label for slug in setup.population.remedies}
        choices.menu("Remedy", {"": "None"} | suggested | choices.labels_of(REMEDIES), width=260, **_bound("remedy"))
        with st.popover("More"):
            for field, (label, step) in _NUMBERS.items():
                low, high, whole = RANGES[field]
                kind = int if whole else float
                st.number_input(label, kind(low), kind(high), step=kind(step), **_bound(field))
        session.link_to("lab", "Open in the Lab", setup)
    return setup
