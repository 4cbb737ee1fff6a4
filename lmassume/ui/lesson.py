"""One lesson on its page. Each prediction and figure reruns on its own."""

import streamlit as st

from lmassume.course.exhibits import lesson_figures
from lmassume.course.lessons import Figure, Lesson, Link, Prediction
from lmassume.course.record import RIGHT, WRONG
from lmassume.course.text import with_figures
from lmassume.ui import choices, plots, session
from lmassume.ui.text import card, refusals_shown

_MISTAKE = "This lesson's file has a mistake. "


@st.fragment
def _predict(block: Prediction, key: str) -> None:
    with st.container(border=True), refusals_shown(_MISTAKE):
        guess = st.radio(f"**Predict.** {block.question}", block.options, None, key=key, persist_state="session")
        if guess is not None:
            answer = block.options[block.answer - 1]
            st.html(card(f"Answer: {answer}", RIGHT if guess == answer else WRONG, with_figures(block.because)))


@st.fragment
def _figure(block: Figure, key: str) -> None:
    labels = lesson_figures.choices_of(block)
    with st.container(border=True), refusals_shown(_MISTAKE):
        with st.container(horizontal=True, vertical_alignment="center"):
            choice = choices.buttons("What to show", labels, f"{key} choice") if len(labels) > 1 else next(iter(labels))
            seed = plots.new_sample_button(key) if lesson_figures.has_sample(block) else 1
        exhibit = lesson_figures.draw(block, choice, seed)
        columns = len(exhibit.plots) if len(exhibit.plots) <= 3 else 2 if len(exhibit.plots) == 4 else 3
        plots.show_exhibit(
            exhibit, key, columns=columns, height=240 if len(exhibit.plots) <= 3 else 190, steady=f"{key} {choice}"
        )


def scroll_to_top(lesson_number: int) -> None:
    """Streamlit keeps its place when a link leads to the same page. The script runs again when the number changes."""
    script = f"document.querySelector('[data-testid=stMain]').scrollTo(0, 0); // {lesson_number}"
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def show_lesson(lesson: Lesson) -> None:
    with refusals_shown(_MISTAKE):
        for number, block in enumerate(lesson.blocks()):
            key = f"{lesson.file.stem} {number}"
            if isinstance(block, Prediction):
                _predict(block, key)
            elif isinstance(block, Figure):
                _figure(block, key)
            elif isinstance(block, Link):
                session.link_to_address(block.address, block.label)
            else:
                st.markdown(with_figures(block))
