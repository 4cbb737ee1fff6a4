"""What does each assumption say, and why?"""

import hashlib
from collections.abc import Sequence
from functools import lru_cache

import streamlit as st

from lmassume.course.exhibits import lesson_figures
from lmassume.course.lessons import Figure, Lesson, Link, Prediction, lessons
from lmassume.course.record import RIGHT, WRONG
from lmassume.course.text import with_figures
from lmassume.errors import InputError
from lmassume.ui import controls, plots, state
from lmassume.ui.text import card, link_to, refusals_shown

_MISTAKE = "This lesson's file has a mistake. "
_LAST = ("bookmark", "lesson")


def _answer_place(block: Prediction) -> state.Place:
    """By the question, so that an answer stays with it when a lesson is edited."""
    return "lessons", "answers", hashlib.sha256(block.question.encode()).hexdigest()[:12]


def _is_done(lesson: Lesson) -> bool:
    try:
        questions = [block for block in lesson.blocks() if isinstance(block, Prediction)]
    except InputError:
        return False
    return bool(questions) and all(state.read(_answer_place(block)) in block.options for block in questions)


def _predict(block: Prediction, key: str) -> None:
    with controls.row(key) as row:
        guess = row.radios(f"Predict. {block.question}", _answer_place(block), {text: text for text in block.options})
    if guess:
        answer = block.options[block.answer - 1]
        st.html(card(f"Answer: {answer}", RIGHT if guess == answer else WRONG, with_figures(block.because)))


@lru_cache(maxsize=256)
def _drawn(
    name: str, panels: tuple[str, ...], choice: str, seed: int, key: str
) -> tuple[bytes, Sequence[Sequence[str]]]:
    """Any click runs the whole lesson again, and most of its figures have not changed."""
    exhibit = lesson_figures.draw(Figure(name, panels=list(panels)), choice, seed)
    count = len(exhibit.plots)
    columns, height = (count, 240) if count <= 3 else (2 if count == 4 else 3, 190)
    return plots.packed_exhibit(exhibit, f"{key}-step", columns=columns, height=height, steady=choice), exhibit.table


def _figure(block: Figure, key: str) -> None:
    choices, number, seed = list(lesson_figures.choices_of(block).items()), "1", 1
    with controls.row(key) as row:
        if len(choices) > 1:
            number = row.buttons("What to show", key, {str(at): label for at, (_, label) in enumerate(choices, 1)})
        if lesson_figures.has_sample(block):
            seed = row.new_sample(f"{key}-seed")
    scene, table = _drawn(block.name, tuple(block.panels), choices[int(number) - 1][0], seed, key)
    plots.show(scene, f"{key} plots", table)


def _show_lesson(lesson: Lesson, slug: str) -> None:
    figures = 0
    for number, block in enumerate(lesson.blocks()):
        if isinstance(block, Link):
            link_to(block.address, block.label)
        elif isinstance(block, str):
            st.markdown(with_figures(block))
        else:
            with st.container(border=True), refusals_shown(_MISTAKE):
                if isinstance(block, Prediction):
                    _predict(block, f"{slug} {number}")
                else:
                    _figure(block, f"{slug}{(figures := figures + 1)}")


def show() -> None:
    path = lessons()
    slug = next(each for each in (state.read("lesson"), state.read(_LAST, ""), *path) if each in path)
    if (state.read("lesson"), state.read(_LAST)) != (slug, slug):
        controls.settle("lesson", state.put("lesson", slug) + state.put(_LAST, slug))
    with controls.row("lessons") as row:
        titles = {each: f"{lesson.title} ✓" if _is_done(lesson) else lesson.title for each, lesson in path.items()}
        row.buttons("Lesson", "lesson", titles, value=slug, also=state.forget(*state.visit().query))
    with st.container(key="prose"):
        st.title(path[slug].title)
        with refusals_shown(_MISTAKE):
            _show_lesson(path[slug], slug)
        for following in list(path)[list(path).index(slug) + 1 :][:1]:
            link_to(f"lessons?lesson={following}", f"Next lesson: {path[following].title}")
