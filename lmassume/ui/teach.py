"""The views of the Teach page. A class list lives in its visitor's session alone."""

import secrets
from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from lmassume.course import handout, homework
from lmassume.course.lecture import lecture
from lmassume.course.mysteries import LEVELS, NAMEABLE, Level
from lmassume.course.text import with_figures
from lmassume.figures.line_up import LINE_UP_PANELS
from lmassume.ui import choices, session
from lmassume.ui.text import notify, say
from lmassume.ui.workload import heavy


def _lecture() -> None:
    say(
        "Fifty minutes. A step that opens the Lab fills the window, and shows its keys and a QR code for the room. "
        "Your browser's Back button returns here."
    )
    session.link_to_address("lab?scenario=valid&present=1", "Open the presenter view")
    for step in lecture():
        with st.container(border=True, gap="xsmall"):
            session.link_to_address(step.link, f"**{step.minutes} min · {step.title}**")
            say(f"Ask: {step.ask}")
            st.html(f"<details><summary>What they should see</summary>{escape(with_figures(step.see))}</details>")


def _level() -> Level:
    return LEVELS[
        choices.menu("Difficulty", dict(enumerate(level.label for level in LEVELS)), "teach level", width=140)
    ]


def _homework() -> None:
    say(
        "Each student gets a CSV of their own to diagnose. The files look alike; only the numbers differ. "
        "Each scenario is drawn by chance, so a small class may not get them all."
    )
    st.session_state.setdefault("private key", secrets.token_urlsafe(12))
    with st.form("homework"):
        text = st.text_area(
            "Class list, one student on each line", key="class list", height=160, persist_state="session"
        )
        offered = homework.choices()
        scenarios = st.multiselect(
            "Scenarios", list(offered), [slug for slug in offered if slug in NAMEABLE], format_func=offered.__getitem__
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            level = _level()
            key = st.text_input("Private key", key="private key", max_chars=200, width=260, persist_state="session")
            made = st.form_submit_button("Make the homework", type="primary")
        say(
            "Keep the private key from students. With it, the same names and choices give the same files again.",
            quiet=True,
        )
    if made:
        st.session_state.pop("homework files", None)
        make = heavy(homework.homework)
        st.session_state["homework files"] = make(
            homework.class_list(text), scenarios, level, key, session.app_address()
        )
    if files := st.session_state.get("homework files"):
        notify(
            [f"Made {files.count:,} files. The answer key is a separate download, so the zip is safe to share."], "good"
        )
        with st.container(horizontal=True):
            st.download_button("Download the students' zip", files.students, "homework.zip", on_click="ignore")
            st.download_button("Download the answer key", files.answer_key, "answer-key.csv", on_click="ignore")
        say(
            "In every file x rises in the order of collection, and rows come in batches of ten. So a missed curve also "
            "makes neighbours alike: students should check the mean first.",
            quiet=True,
        )


def _handout() -> None:
    say("One page for the students, and the key on a second. Open the file in a browser and print it.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = {"": "Mystery samples"} | {slug: f"Line-up: {panel.label}" for slug, panel in LINE_UP_PANELS.items()}
        panel, level = choices.menu("Handout", kinds, "handout", width=280), _level()
        seed = st.number_input("Version", 1, 1_000_000, help="Each number gives other samples.", width=140)
        make = partial(handout.line_up_handout, panel) if panel else handout.mystery_handout
        page = heavy(partial(make, level, seed, session.app_address()))
        st.download_button("Download the handout", page, "handout.html", "text/html", on_click="ignore", type="primary")


VIEWS: dict[str, tuple[str, Callable[[], None]]] = {
    "lecture": ("Lecture", _lecture),
    "homework": ("Homework", _homework),
    "handout": ("Handout", _handout),
}
