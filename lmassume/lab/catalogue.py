"""All that the Lab's controls need to know, so that no list or limit is written again in JavaScript."""

from typing import Any

from lmassume.figures.extra_panels import EXTRA_PANELS
from lmassume.lab import link
from lmassume.model.remedies import REMEDIES
from lmassume.simulation.kinds import OFFERED
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.simulation.settings import LONGEST_NAME, STORY, setting_labels
from lmassume.simulation.setup import FEWEST_KEPT, MAX_EDITS, OF_ONE_SAMPLE, OVERRIDES, RANGES, Setup
from lmassume.simulation.verdicts import GOALS


def catalogue() -> dict[str, Any]:
    default = Setup()
    return {
        "scenarios": {
            scenario.slug: {
                "label": scenario.label,
                "hasSeverity": scenario.has_severity,
                "inLab": scenario.in_lab,
                "kinds": {
                    kind.slug: {
                        "label": kind.label,
                        "violates": kind.violates,
                        "remedies": kind.remedies[:OFFERED],
                    }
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
        "settings": setting_labels(),
        "home": {"setting": STORY},
        "overrides": OVERRIDES,
        "longRunKeys": [key for key in link.KEYS if key not in OF_ONE_SAMPLE],
        "longestName": LONGEST_NAME,
        "maxEdits": MAX_EDITS,
        "fewestKept": FEWEST_KEPT,
    }
