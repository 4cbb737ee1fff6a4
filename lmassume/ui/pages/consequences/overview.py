"""One table of what breaks what."""

from html import escape

from lmassume.lab import link
from lmassume.simulation import long_run, verdicts
from lmassume.simulation.scenarios import every_kind
from lmassume.simulation.setup import Setup
from lmassume.ui.progress import simulate_each
from lmassume.ui.site import href
from lmassume.ui.text import badge, markup_table, say


def show(setup: Setup) -> None:
    setups = [
        setup.of_kind(scenario.slug, kind.slug)
        for scenario, kind in every_kind()
        if scenario.has_severity or kind is scenario.first
    ]
    say(
        f"Every violation at severity {setup.severity:g} and n = {setup.n:,}, with the plain fit. Each cell opens its "
        "own figures."
    )
    rows = [
        (
            f"{escape(each.scenario_entry.label)}: <b>{escape(each.kind_entry.label)}</b>",
            *(
                f'<a href="{escape(href(link.address("consequences", each)))}">{badge(verdict.word)} '
                f"<small>{escape(verdict.evidence)}</small></a>"
                for verdict in found.verdicts
            ),
        )
        for each, found in zip(setups, simulate_each(long_run.summary, setups), strict=True)
    ]
    markup_table(["Violation", *verdicts.GOALS], rows)
