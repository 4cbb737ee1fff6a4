"""How do I run a lecture or set homework with this?"""

import secrets
from functools import partial
from html import escape
from urllib.parse import urljoin

import streamlit as st

from lmassume.course import handout, homework
from lmassume.course.lecture import lecture
from lmassume.course.mysteries import LEVELS, NAMEABLE, Level
from lmassume.course.text import with_figures
from lmassume.figures.line_up import LINE_UP_PANELS
from lmassume.ui import controls, state
from lmassume.ui.memory import latest
from lmassume.ui.static_files import base_path
from lmassume.ui.text import link_to, say
from lmassume.ui.workload import heavy

_CLASS_LIST, _SCENARIOS, _PRIVATE_KEY = (("homework", name) for name in ("class list", "scenarios", "private key"))


def _lecture() -> None:
    say(
        "Fifty minutes. A step that opens the Lab fills the window, and shows its keys and a QR code for the room. "
        "Your browser's Back button returns here."
    )
    link_to("lab?scenario=valid&present=1", "Open the presenter view")
    for step in lecture():
        with st.container(border=True, gap="xsmall"):
            link_to(step.link, f"{step.minutes} min · {step.title}")
            say(f"Ask: {step.ask}")
            st.html(f"<details><summary>What they should see</summary>{escape(with_figures(step.see))}</details>")


def _level(row: controls.Row, place: state.Place) -> Level:
    levels = {level.label.lower(): level for level in LEVELS}
    return levels[row.menu("Difficulty", place, controls.labels_of(levels))]


def _app_address() -> str:
    """The home page, as the visitor's browser knows it."""
    return urljoin(st.context.url or "", f"{base_path()}/")


def _homework() -> None:
    say(
        "Each student gets a CSV of their own to diagnose. The files look alike; only the numbers differ. "
        "Each scenario is drawn by chance, so a small class may not get them all."
    )
    text, key = state.read(_CLASS_LIST, ""), state.read(_PRIVATE_KEY)
    if not isinstance(key, str):
        controls.settle("key", state.put_once(_PRIVATE_KEY, key := secrets.token_urlsafe(12)))
    offered = homework.choices()
    scenarios = [slug for slug in offered if slug in state.read(_SCENARIOS, list(NAMEABLE))]
    with controls.row("homework form") as row:
        row.text("Class list, one student on each line", _CLASS_LIST, text, rows=7, live=True)
        row.checks("Scenarios", _SCENARIOS, offered, scenarios)
        level = _level(row, ("homework", "level"))
        row.text("Private key", _PRIVATE_KEY, key)
    say(
        "Keep the private key from students. With it, the same names and choices give the same files again.", quiet=True
    )

    def files() -> homework.Homework:
        make = partial(heavy(homework.homework), homework.class_list(text), scenarios, level, key, _app_address())
        return latest("homework", (text, tuple(scenarios), level, key), make)

    with controls.row("homework files") as row:
        row.download("Download the students' zip", "homework.zip", lambda: files().students, primary=True)
        row.download("Download the answer key", "answer-key.csv", lambda: files().answer_key)
    if text.strip():
        say(f"Students on the list: {len(homework.class_list(text)):,}. The answer key is a download of its own.")
    say(
        "In every file but a random walk, x rises in the order of collection, and rows come in batches of ten. So a "
        "missed curve also makes neighbours alike: students should check the mean first.",
        quiet=True,
    )


def _handout() -> None:
    say("One page for the students, and the key on a second. Open the file in a browser and print it.")
    with controls.row("handout") as row:
        kinds = {"": "Mystery samples"} | {slug: f"Line-up: {panel.label}" for slug, panel in LINE_UP_PANELS.items()}
        panel, level = row.menu("Handout", "handout", kinds), _level(row, "difficulty")
        seed = row.number("Version", "version", 1, 1, 1_000_000, help="Each number gives other samples.")
        make = partial(handout.line_up_handout, panel) if panel else handout.mystery_handout
        row.download(
            "Download the handout", "handout.html", heavy(partial(make, level, seed, _app_address())), primary=True
        )


def show() -> None:
    st.title("Run a lecture, or set homework")
    with st.container(key="prose"):
        controls.show_views(
            {"lecture": ("Lecture", _lecture), "homework": ("Homework", _homework), "handout": ("Handout", _handout)}
        )
