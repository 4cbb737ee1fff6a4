"""A seeded random walk. After any moves, a tab must show what a new tab with its address and storage would.

    python -m tests.browser.walk --seeds 1 2 3 --steps 150

A seed fixes the walk's own choices. The app draws practice questions and mysteries itself, and quick moves race with
the server, so a repeated walk can part from the first.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

from benchmarks.machine import ROOT, free_port, launch_chromium, serve
from lmassume.ui.site import PAGES
from tests.browser.actions import upload
from tests.browser.relay import Relay
from tests.browser.snapshot import PATIENCE, check_sample, giveaways, settled_snapshot

DELAY, QUIET, LONG_QUIET = 0.12, 0.15, 2
# How often each move is made. Each is a method of Walk.
MOVES = {
    "control": 36,
    "plot": 6,
    "link": 5,
    "page": 10,
    "tables": 5,
    "mystery": 2,
    "quick": 14,
    "back": 6,
    "forward": 5,
    "reload": 3,
    "upload": 3,
    "restart": 2,
    "delay": 3,
}
SINGLE_CHOICES = ("control", "plot", "link", "page")
FILES = {
    "plants.csv": "x,y,group\n" + "".join(f"{i},{2 * i + i * i % 7},{'ab'[i % 2]}\n" for i in range(1, 31)),
    "doses.csv": "dose;age;y\n" + "".join(f"{i},5;{20 + i * 7 % 31};{i + i**3 % 11}\n" for i in range(1, 25)),
}
# What to type, by a pattern in the field's label. The first that matches counts.
VALUES = {
    "Formula": ["y ~ x", "log(y) ~ x", "y ~ x * group", "y ~ dose + age", "y ~ x +"],
    "rows": ["3, 17", "5", ""],
    "Class list": ["Ada\nBen\nCy", "Dee\nEli", ""],
    "Copy cells": [*FILES.values(), ""],
    "Points": ["30", "80", "250"],
    "level": ["0.8", "0.9", "0.95"],
    "Line with the names": ["0", "1", ""],
    "Name of|key": ["Height (cm)", "Dose"],
    "Highest": ["500", "900"],
    "": ["2", "3", "7"],
}
_CONTROLS = "button, select, input, textarea, [role=slider]"
_PASTE_BOX = "[data-testid=stTextArea] textarea"
_PRESENTER_KEYS = ["n", "s", "m", "r", "ArrowLeft", "ArrowRight", "Escape"]

# Those on show or in a menu on show. Streamlit's own furniture, and links that leave the app, are not ours to test.
_FIND = """(selector) => [...document.querySelectorAll(`[data-testid=stMain] :is(${selector})`)].filter((each) =>
  !each.disabled && !each.closest(".stFileUploader, .stDataFrame, .stCode, [data-testid=stElementToolbar]")
  && (!each.href || (each.origin === location.origin && !each.hash))
  && (each.closest("details:not([open])") ?? each).checkVisibility())"""
_DESCRIBE = """(each) => ({
  kind: each.getAttribute("role") ?? each.type ?? "",
  label: (each.ariaLabel || each.labels?.[0]?.textContent || each.textContent).trim().slice(0, 50),
  options: [...each.options ?? []].filter((option) => !option.disabled).map((option) => option.value),
})"""
_UNCOVER = """(each) => {
  for (const menu of document.querySelectorAll("details.more")) {
    if (menu.open !== menu.contains(each)) menu.querySelector("summary").click();
  }
  each.closest(".stExpander details:not([open])")?.querySelector("summary").click();
}"""
# The history's length stops at 50, so its new entries are counted. A mystery is watched between snapshots too.
_WATCH = r"""
window.walked = { entries: 0, lines: new Set() };
const push = history.pushState;
history.pushState = (...given) => (walked.entries++, push.apply(history, given));
new MutationObserver(() => {
  if (location.search.includes("mystery=")) document.body?.innerText.split("\n").forEach((it) => walked.lines.add(it));
}).observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["class", "hidden"] });
"""
_TAKE_WATCHED = """() => {
  const { entries, lines } = walked;
  window.walked = { entries: 0, lines: new Set() };
  return [entries, [...lines]];
}"""
_STORAGE = "({ localStorage: { ...localStorage }, sessionStorage: { ...sessionStorage } })"
_ANSWERS = "({ ...localStorage, 'lmassume.bookmark': '' })"
_FILL_STORAGE = "for (const [area, items] of Object.entries(%s)) Object.assign(window[area], items);"


class Walk:
    """One tab, on a server of its own that runs the checkout at `root`."""

    def __init__(self, browser, seed, root=ROOT):
        self.browser, self.seed, self.root, self.dice = browser, seed, root, random.Random(seed)
        self.port, self.server, self.resources = free_port(), ExitStack(), ExitStack()
        self.steps, self.errors, self.pages, self.checked = [], [], set(), Counter()
        # The upload that the tab's session holds, and the snapshot that Back must bring back.
        self.file = self.undone = None

    def __enter__(self):
        with ExitStack() as resources:
            resources.enter_context(self.server)
            self._start_server()
            self.relay = resources.enter_context(closing(Relay(self.port)))
            self.tab = self._new_tab(_WATCH)
            resources.callback(self.tab.context.close)
            self.tab.goto(self.relay.url)
            self.now = self._settle()
            self.resources = resources.pop_all()
        return self

    def __exit__(self, *_):
        self.resources.close()

    def _start_server(self):
        flags = ["--server.address=127.0.0.1", f"--server.port={self.port}", "--server.headless=true"]
        command = [Path(sys.executable).with_name("lmassume"), *flags]
        self.server.enter_context(serve(command, self.port, self.root, {"PYTHONPATH": str(self.root)}))

    def _new_tab(self, script):
        tab = self.browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
        tab.set_default_timeout(1000 * PATIENCE)
        tab.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        tab.add_init_script(script)
        return tab

    def _settle(self, quiet=QUIET):
        return settled_snapshot(self.tab, quiet + self.relay.delay)

    def _note(self, text):
        self.steps[-1] += f" | {text}"

    def _any(self, selector):
        found = list(self.tab.evaluate_handle(_FIND, selector).get_properties().values())
        return self.dice.choice(found).as_element() if found else None

    def _use(self, control):
        """In the way of its kind. An element that the page takes away meanwhile raises an Error."""
        about, soon = control.evaluate(_DESCRIBE), {"timeout": 3000}
        kind, label = about["kind"], about["label"]
        self._note(f"{kind or 'link'} “{label}”")
        control.evaluate(_UNCOVER)
        if about["options"]:
            self._note(value := self.dice.choice(about["options"]))
            control.select_option(value, **soon)
        elif kind in ("range", "slider"):
            self._note(key := self.dice.choice(["ArrowLeft", "ArrowRight", "PageUp", "PageDown", "Home", "End"]))
            control.press(key, **soon)
        elif kind in ("text", "number", "textarea"):
            value = self.dice.choice(next(values for pattern, values in VALUES.items() if re.search(pattern, label)))
            key = "Tab" if kind == "textarea" else self.dice.choice(["Tab", "Enter"])
            self._note(f"{value[:20]!r} {key}")
            control.fill(value, **soon)
            self.tab.keyboard.press(key)
        elif kind == "combobox":
            control.click(**soon)
            for key in ["ArrowDown"] * self.dice.randint(1, 4) + ["Enter"]:
                self.tab.keyboard.press(key)
        elif kind in ("checkbox", "radio"):
            control.press("Space", **soon)
        else:
            control.click(**soon)

    def _is_presenting(self):
        return self.tab.locator(".presenting").count() > 0

    def _press(self, key):
        self._note(f"key {key}")
        self.tab.keyboard.press(key)

    def _reach(self, page):
        if self.now.page != page:
            self.page(page)
            self._settle()

    def _press_button(self, name):
        self._use(self.tab.locator("button", has_text=name).first.element_handle(timeout=5000))

    def control(self):
        if self._is_presenting():
            self._press(self.dice.choice(_PRESENTER_KEYS))
        elif control := self._any(_CONTROLS):
            self._use(control)

    def plot(self):
        """A point is hard to hit blindly, so the pointer first sweeps down the plot until it marks one."""
        if not (canvas := self._any("canvas")):
            return
        canvas.evaluate(_UNCOVER)
        canvas.scroll_into_view_if_needed(timeout=3000)
        if not (box := canvas.bounding_box()):
            return
        left, start = box["x"] + box["width"] * self.dice.uniform(0.2, 0.9), self.dice.uniform(0.1, 0.4)
        for top in range(int(box["y"] + start * box["height"]), int(box["y"] + 0.8 * box["height"]), 15):
            self.tab.mouse.move(left, top)
            if self.tab.locator(".on-point, .choices").count():
                break
        self._note(f"click at {left:.0f}")
        self.tab.mouse.down()
        self.tab.mouse.up()

    def link(self):
        if link := self._any("a[href]:not(nav a)"):
            self._use(link)

    def page(self, page=None):
        if self._is_presenting():
            self._press("Escape")
        page = page or self.dice.choice(["lab", "lab", "consequences", "data", "practice", *PAGES])
        self._note(f"bar {page}")
        self.tab.locator("nav, header").get_by_role("link", name=PAGES[page].title).click(timeout=5000)

    def tables(self, name=None):
        self._reach("lab")
        if self._is_presenting():
            self._press("Escape")
        if not self.tab.get_by_text("Coefficients and tests").count():
            self.tab.get_by_text("Tables, data and code").click(timeout=5000)  # Earlier releases fold them away.
        self._press_button(name or self.dice.choice(["Coefficients and tests"] * 2 + ["Every row", "CSV and code"]))

    def mystery(self):
        self._reach("lab")
        if not self._is_presenting():
            self._press_button("Presenter view")
            self._settle()
        self._press("m")
        if self.dice.random() < 0.7:
            self._press("Escape")

    def quick(self):
        for move in self.dice.choices(
            [self.control] * 6 + [self.page, self.link, self.plot, self.back, self.forward], k=self.dice.randint(2, 5)
        ):
            with suppress(Error):  # What it aimed at has gone.
                move()

    def back(self):
        if self.tab.evaluate("navigation.canGoBack"):
            self._note("Back")
            self.tab.go_back(wait_until="commit")

    def forward(self):
        if self.tab.evaluate("navigation.canGoForward"):
            self._note("Forward")
            self.tab.go_forward(wait_until="commit")

    def reload(self):
        self.tab.reload()
        self.file = None

    def upload(self):
        self._reach("data")
        self._press_button("Upload a file")
        self._settle()
        self.file = self.dice.choice(list(FILES))
        self._note(self.file)
        self._upload_to(self.tab)

    def _upload_to(self, tab):
        with tab.expect_response(re.compile("upload_file")):
            upload(tab, self.file, FILES[self.file].encode())

    def restart(self):
        """Sometimes the visitor carries on while the server is away."""
        self.server.close()
        self.file = None
        if self.dice.random() < 0.5:
            with suppress(Error):
                self.control()
        self._start_server()
        self.tab.wait_for_selector("[data-test-connection-state=CONNECTED]", state="attached")
        self._settle(1)

    def delay(self):
        self.relay.delay = 0 if self.relay.delay else DELAY
        self._note(f"{self.relay.delay} s")

    def _check_twin(self):
        """The twin is handed what only a session holds, the upload and the pasted cells, as a visitor would."""
        twin = self._new_tab(_FILL_STORAGE % json.dumps(self.tab.evaluate(_STORAGE)))
        with closing(twin.context):
            twin.goto(self.tab.url.replace(self.relay.url, f"http://127.0.0.1:{self.port}"))
            other = settled_snapshot(twin, QUIET)
            if self.now.page == "data" and self.file and self.tab.locator("input[type=file]").count():
                self._upload_to(twin)
                other = settled_snapshot(twin, QUIET)
            if self.now.page == "data" and self.tab.locator(_PASTE_BOX).count() and twin.locator(_PASTE_BOX).count():
                twin.locator(_PASTE_BOX).fill(self.tab.locator(_PASTE_BOX).input_value())
                twin.keyboard.press("Tab")
                other = settled_snapshot(twin, QUIET)
            if self.now != other:  # Late is not wrong.
                self.now, other = self._settle(LONG_QUIET), settled_snapshot(twin, LONG_QUIET)
        assert self.now == other, f"A new tab differs.\n{self.now.diff(other, 'this tab', 'new tab')}"
        self.checked["twin"] += 1

    def _check_history(self, move, before, entries, kept_answers):
        if move == "back" and self.undone:
            # The bar leads to where each page was left, which Back does not undo.
            diff = self.undone.without_bar_links().diff(self.now.without_bar_links(), "before the choice", "after Back")
            assert not diff, f"Back did not undo the choice.\n{diff}"
            self.checked["Back"] += 1
        self.undone = None
        if move in SINGLE_CHOICES:
            # Leaving the presenter view, in order to reach the bar, is a choice of its own.
            choices = 2 if move == "page" and "present" in before.query else 1
            assert entries <= choices, f"One choice added {entries} entries to the history."
            # A slider's key presses share an entry, and the presenter's add none. Answers outlast Back.
            shares_entry = "present" in before.query or (not entries and re.search("range|slider", self.steps[-1]))
            if self.now.address != before.address and kept_answers and not shares_entry:
                self.undone = before

    def _check_mystery(self, before, lines_seen):
        step = self.steps[-1]
        may_reveal = re.search(r"“Reveal”|key r|Back|Forward|link “", step)
        if before.is_mystery and not may_reveal and self.now.page in ("lab", "consequences"):
            assert self.now.is_mystery, "The mystery was revealed, unasked."
        if self.now.is_mystery:
            passing = set() if may_reveal else set(lines_seen) - set(before.lines)
            found = giveaways(self.now, [*self.now.lines, *passing])
            assert not found, f"The mystery was given away by {found}."
            self.checked["mystery"] += 1

    def _draw_move(self):
        """One that can be made here. Back is likelier when it has a choice to undo."""
        possible = {
            "back": self.tab.evaluate("navigation.canGoBack"),
            "forward": self.tab.evaluate("navigation.canGoForward"),
            "link": any(line.startswith("link /") for line in self.now.lines),
            "plot": any(line.startswith("plot ") for line in self.now.lines),
        }
        weights = MOVES | ({"back": 30} if self.undone else {})
        moves = [move for move in MOVES if possible.get(move, True)]
        return self.dice.choices(moves, [weights[move] for move in moves])[0]

    def step(self, move=None, *arguments):
        """Makes this move, or any, and then every check."""
        move = move or self._draw_move()
        self.steps.append(f"{len(self.steps) + 1}. {move}")
        try:
            self._move_and_check(move, arguments)
        except (AssertionError, Error) as error:
            heading = f"Seed {self.seed} failed at step {len(self.steps)}, at {self.tab.url}"
            raise AssertionError("\n".join([heading, *self.steps, str(error)[:3000], *self.errors])) from error

    def _move_and_check(self, move, arguments):
        before, answers = self.now, self.tab.evaluate(_ANSWERS)
        getattr(self, move)(*arguments)
        self.now = self._settle()
        self._check_twin()
        entries, lines_seen = self.tab.evaluate(_TAKE_WATCHED)
        kept_answers = answers == self.tab.evaluate(_ANSWERS)
        self._check_history(move, before, entries, kept_answers)
        self._check_mystery(before, lines_seen)
        if self.root == ROOT:  # Another release may word or compute its figures otherwise.
            self.checked.update(check_sample(self.now, self.tab))
        assert not self.errors + self.now.exceptions, f"The page failed. {self.now.exceptions}"
        self.pages.add(self.now.page)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--steps", type=int, default=150)
    parser.add_argument("--root", type=Path, default=ROOT, help="the checkout to serve")
    options, failed = parser.parse_args(), False
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for seed in options.seeds:
            try:
                with Walk(browser, seed, options.root.resolve()) as walk:
                    for _ in range(options.steps):
                        walk.step()
                print(f"Seed {seed}: {options.steps} steps, {len(walk.pages)} pages, {dict(walk.checked)}", flush=True)
            except AssertionError as error:
                print(error, flush=True)
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
