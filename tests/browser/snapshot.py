"""What a tab shows, and what that must agree with: another tab, and the sample that its address names."""

import difflib
import io
import time
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd

from lmassume.errors import InputError
from lmassume.lab import link
from lmassume.lab.view import view_from_query
from lmassume.simulation import long_run
from lmassume.wording import figure
from tests.browser.actions import download

PATIENCE = 30

# Neither the focus nor the pointer is read, and nor is a downloaded file: they belong to the visitor, not to the page.
_READ = r"""() => {
  const transient = [
    "[data-testid=stFileUploader]", // Its chip is the widget's own; the page names the file that it uses.
    "[data-testid=stElementToolbar], [data-testid=InputInstructions]", // They come with hover or focus.
    "details.own > form", // A draft, filled afresh whenever its menu opens.
    "optgroup, option[value=more]", // "More remedies…" only opens the rest of a menu.
  ].join();
  const oneOff = /^The link's .* ignored/; // The Lab says it once, and corrects the address.
  const target = (address) => {
    const url = new URL(address);
    url.searchParams.sort();
    return (url.origin === location.origin ? "" : url.origin) + url.pathname + url.search;
  };
  const state = (node) => {
    if (node.matches("select")) {
      const listed = [...node.options].filter((each) => !each.closest(transient));
      return [`menu ${node.ariaLabel} = ${node.selectedOptions[0]?.text}`,
        ...listed.map((each) => `option ${each.text}${each.disabled ? " (disabled)" : ""}`)];
    }
    if (node.matches("[type=checkbox], [type=radio]")) return [`ticked ${node.checked}`];
    if (node.matches("input, textarea")) return [`field = ${node.value}`];
    if (node.matches("a[href]")) return [`${node.closest("nav, header") ? "bar link" : "link"} ${target(node.href)}`];
    // Whether a menu or an expander is open is no part of the state.
    if (node.matches(".stExpander summary [data-testid=stIconMaterial]")) return [];
    if (node.matches("canvas")) return [`plot ${node.ariaLabel ?? node.textContent}`];
    return ["pressed", "checked", "selected", "valuenow"].filter((name) => node.hasAttribute(`aria-${name}`))
      .map((name) => `${name} ${node.getAttribute(`aria-${name}`)}`);
  };
  const read = (node) => {
    if (node instanceof Text) return node.data.trim() && !oneOff.test(node.data) ? [node.data.trim()] : [];
    if (!(node instanceof Element) || node.matches(transient)) return [];
    if (!node.checkVisibility() && getComputedStyle(node).display !== "contents") return [];
    const inside = node.matches("select, textarea, canvas") ? [] : [...node.childNodes].flatMap(read);
    return [...state(node), ...(node.disabled ? ["disabled"] : []), ...inside];
  };
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());

  // Whether a menu is open is transient, and what it holds is not: so all are read as if open.
  const closed = [...document.querySelectorAll("details:not([open])")];
  for (const each of closed) each.open = true;
  const lines = [`title ${document.title}`, ...shown("[data-testid=stMain]").flatMap(read)];
  for (const each of closed) each.open = false;

  const app = document.querySelector("[data-testid=stApp]")?.dataset;
  const [coefficients] = shown("table").filter((each) => each.textContent.includes("(Intercept)"));
  const marks = ["[data-stale=true]", "[aria-busy=true]", ".loading", "[data-word=pending]", ".stSkeleton"];
  const waiting = {
    "a table's text": shown("[data-testid=data-grid-canvas]").some((grid) => !grid.textContent),
    connection: app?.testConnectionState !== "CONNECTED",
    script: app?.testScriptState !== "notRunning",
    answer: document.documentElement.dataset.busy === "true",
    content: lines.length < 2 || (location.pathname === "/" && !shown(".lab").length),
    ...Object.fromEntries(marks.map((mark) => [mark, shown(mark).length])),
  };
  return {
    awaited: Object.keys(waiting).filter((key) => waiting[key]),
    address: target(location.href),
    lines,
    cards: shown(".card").map((each) => each.textContent),
    estimates: [...coefficients?.tBodies[0].rows ?? []].map((row) => row.cells[1].textContent),
    exceptions: shown("[data-testid=stException]").map((each) => each.textContent),
  };
}"""


@dataclass(frozen=True)
class Snapshot:
    address: str
    # The visible words, controls, links and plots, in the order of the page.
    lines: list[str]
    cards: list[str]
    # The coefficient table's first column of numbers.
    estimates: list[str]
    exceptions: list[str]

    @property
    def page(self):
        return urlsplit(self.address).path.strip("/") or "lab"

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.address).query))

    @property
    def is_mystery(self):
        return self.page in ("lab", "consequences") and view_from_query(self.query)[0].hidden

    def without_bar_links(self):
        return replace(self, lines=[line for line in self.lines if not line.startswith("bar link")])

    def diff(self, other, *names):
        """Empty if they are the same."""
        sides = ([each.address, *each.lines] for each in (self, other))
        return "\n".join(line[:200] for line in list(difflib.unified_diff(*sides, *names, n=1, lineterm=""))[:30])


def settled_snapshot(page, quiet):
    """Once nothing has been busy or changed for `quiet` seconds. That also suits a release with no busy flag."""
    started = changed = time.monotonic()
    latest = None
    while time.monotonic() < started + PATIENCE:
        found = page.evaluate(_READ)
        if (awaited := found.pop("awaited")) or found != latest:
            latest, changed = found, time.monotonic()
        elif time.monotonic() > changed + quiet:
            return Snapshot(**found)
        page.wait_for_timeout(60)
    raise AssertionError(f"Not settled after {PATIENCE} s, at {page.url}. Waiting for: {awaited}")


def _check_verdicts(snapshot, setup):
    if snapshot.cards and not isinstance(found := long_run.summary_or_reason(setup), str):
        for card, verdict in zip(snapshot.cards, found.verdicts, strict=True):
            assert card.endswith(verdict.word + verdict.evidence), f"The card “{card}” should say {verdict}"
        yield "verdicts"


def _check_fit(snapshot, fit):
    coefficients = fit.solution.coefficients
    for line in (line for line in snapshot.lines if line.startswith("Fitted:")):
        parts = [str(fit.model.formula)]
        if len(coefficients) == 2:
            intercept, slope = coefficients
            parts = [f"= {figure(intercept, 3)} {'−' if slope < 0 else '+'} {figure(abs(slope), 4)} ×"]
        assert all(part in line for part in parts), f"“{line}” should have {parts}"
        yield "fitted line"
    if snapshot.estimates:
        shown = [float(text.replace(",", "").replace("−", "-")) for text in snapshot.estimates]
        np.testing.assert_allclose(shown, coefficients, rtol=5e-3, atol=1e-9, err_msg="The coefficient table")
        yield "coefficients"


def _check_downloads(snapshot, page, sample):
    for label in {"Download the sample as CSV", "Download this table"}.intersection(snapshot.lines):
        table = pd.read_csv(io.BytesIO(download(page, label)))
        for name in "xy":
            np.testing.assert_allclose(table[name], sample[name], rtol=1e-6, err_msg=f"{label}: {name}")
        yield "download"


def check_sample(snapshot, page):
    """Sets what is on show against the address's sample, as computed here. Yields the name of each part checked."""
    setup, view = link.from_query(snapshot.query)[0], view_from_query(snapshot.query)[0]
    plain = replace(setup, remedy="")
    if snapshot.page == "consequences" and snapshot.query.get("view", "damage") == "damage":
        yield from _check_verdicts(snapshot, plain if setup.remedy in long_run.refusals(setup) else setup)
    elif snapshot.page == "lab":
        setup = plain if view.before else setup
        yield from _check_verdicts(snapshot, setup)
        try:
            fit = setup.fit()
        except InputError:
            setup, fit = plain, plain.fit()
        yield from _check_fit(snapshot, fit)
        if not view.present:  # That view covers the buttons.
            yield from _check_downloads(snapshot, page, setup.kept(setup.sample()))


def giveaways(snapshot, lines):
    """Those lines that name the scenario or the kind of the snapshot's mystery."""
    setup = link.from_query(snapshot.query)[0]
    names = {setup.scenario_entry.label, setup.kind_entry.label} - {"Two predictors"}  # The bar has a page so called.
    return {line for line in lines if line in names or ("link /" in line and f"scenario={setup.scenario}" in line)}
