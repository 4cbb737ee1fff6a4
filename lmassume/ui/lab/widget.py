"""The Lab on its page. The browser owns the link, and tells the session when the visitor turns to something else."""

from functools import cache
from typing import Any

import streamlit as st

from lmassume.figures.extra_panels import EXTRA_PANELS
from lmassume.lab import link
from lmassume.model.remedies import REMEDIES
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.simulation.setup import FEWEST_KEPT, MAX_EDITS, RANGES, Setup
from lmassume.simulation.verdicts import GOALS
from lmassume.ui import session
from lmassume.ui.component import mount
from lmassume.ui.text import TONES


@cache
def _catalogue() -> dict[str, Any]:
    default = Setup()
    return {
        "scenarios": {
            scenario.slug: {
                "label": scenario.label,
                "hasSeverity": scenario.has_severity,
                "inLab": scenario.in_lab,
                "kinds": {
                    kind.slug: {name: getattr(kind, name) for name in ("label", "story", "why", "remedies", "violates")}
                    for kind in scenario.kinds.values()
                },
            }
            for scenario in SCENARIOS.values()
        },
        "remedies": {remedy.slug: {"label": remedy.label, "does": remedy.does} for remedy in REMEDIES.values()},
        "panels": {
            panel.slug: {"label": panel.label, "needsGroups": panel.needs_groups} for panel in EXTRA_PANELS.values()
        },
        "numbers": {name: allowed._asdict() | {"usual": getattr(default, name)} for name, allowed in RANGES.items()},
        "goals": GOALS,
        "tones": TONES,
        "maxEdits": MAX_EDITS,
        "fewestKept": FEWEST_KEPT,
    }


def _adopt_link() -> None:
    session.remember(link.from_text(str(st.session_state["lab"].get("link", "")))[0])


def show(*, follow: bool) -> None:
    """With `follow`, the session hears of every change at once."""
    data = {"catalogue": _catalogue(), "link": link.to_query(session.current()), "follow": follow}
    mount("lab", "lab", data, on_link_change=_adopt_link)
