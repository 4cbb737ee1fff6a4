"""The keys of a Lab link that choose what is drawn, and leave the sample alone."""

from collections.abc import Mapping
from dataclasses import dataclass

from lmassume.figures.extra_panels import EXTRA_PANELS

SWITCHES = ("bands", "envelope", "before", "present", "hidden")
DETAILS = {"fit": "Coefficients and tests", "rows": "Every row", "code": "CSV and code"}


@dataclass(frozen=True)
class View:
    panel: str = ""
    # The tables under the plots.
    details: str = ""
    bands: bool = False
    envelope: bool = False
    # Show the fit from before the remedy.
    before: bool = False
    present: bool = False
    # Keep the scenario's name, truth and verdicts out of sight.
    hidden: bool = False

    def to_query(self) -> dict[str, str]:
        chosen = {key: value for key in ("panel", "details") if (value := getattr(self, key))}
        return chosen | {key: "1" for key in SWITCHES if getattr(self, key)}


def view_from_query(query: Mapping[str, str]) -> tuple[View, list[str]]:
    panel, notes = query.get("panel", ""), []
    if panel and panel not in EXTRA_PANELS:
        panel, notes = "", [f"The link's panel was ignored: it must be one of {', '.join(EXTRA_PANELS)}."]
    switches = {key: query.get(key) == "1" for key in SWITCHES}
    details = query.get("details", "")
    return View(
        panel, details if details in DETAILS else "", **switches | {"hidden": switches["hidden"] or "mystery" in query}
    ), notes
