"""Words on a page. Everything is escaped, so a column's name is never read as Markdown or HTML."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from lmassume.course import record
from lmassume.diagnosis import findings
from lmassume.errors import InputError
from lmassume.simulation import verdicts
from lmassume.simulation.verdicts import Verdict
from lmassume.ui.site import PAGES, href

# A sign and a colour for each judgement, so that colour is never the only cue.
TONES = {
    verdicts.HOLDS: ("✓", "good"),
    verdicts.WIDE: ("↔", "wide"),
    verdicts.STRAINED: ("!", "warn"),
    verdicts.BREAKS: ("✗", "bad"),
    verdicts.UNSCORED: ("–", "plain"),
    findings.STATUSES[findings.MAIN]: ("!", "warn"),
    findings.STATUSES[findings.ALSO]: ("+", "warn"),
    findings.STATUSES[findings.EXPLAINED]: ("↳", "wide"),
    findings.STATUSES[findings.SMALL]: ("~", "wide"),
    findings.STATUSES[findings.QUIET]: ("○", "plain"),
    findings.STATUSES[findings.UNKNOWN]: ("?", "plain"),
    findings.HANDLED: ("✓", "good"),
    "pending": ("…", "plain"),
    record.RIGHT: ("✓", "good"),
    record.FAIR: ("~", "wide"),
    record.WRONG: ("✗", "bad"),
}


def say(text: str, *, quiet: bool = False) -> None:
    st.html(f'<p class="said{" quiet" * quiet}">{escape(text)}</p>')


def notify(texts: Iterable[str], tone: str = "warn") -> None:
    if lines := "<br>".join(map(escape, texts)):
        st.html(f'<p class="said notice" role="status" data-tone="{tone}">{lines}</p>')


@contextmanager
def refusals_shown(lead: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        notify([f"{lead}{error}"], "bad")


def link_to(address: str, label: str) -> None:
    """The address is a page's path and a query, as in "lab?n=30"."""
    if (path := address.partition("?")[0]) not in PAGES:
        raise InputError(f"The link “{label}” leads to “{path}”, which is not a page.")
    st.html(f'<a class="onward" href="{escape(href(address))}">{escape(label)} →</a>')


def badge(word: str) -> str:
    sign, tone = TONES[word]
    return f'<span class="word" data-tone="{tone}">{sign} {escape(word)}</span>'


def card(title: str, word: str, *paragraphs: str) -> str:
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs if paragraph)
    return f'<div class="card" data-tone="{TONES[word][1]}"><div><b>{escape(title)}</b>{badge(word)}</div>{body}</div>'


def show_cards(cards: Iterable[str]) -> None:
    st.html(f'<div class="cards">{"".join(cards)}</div>')


def show_verdicts(found: Iterable[Verdict]) -> None:
    show_cards(card(each.goal, each.word, each.evidence) for each in found)


def markup_table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    """For cells that are already HTML."""
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    st.html(f'<div class="table-frame" tabindex="0">{table}</div>')


def text_table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    markup_table(headings, (map(escape, row) for row in rows))
