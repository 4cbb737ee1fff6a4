"""Where the table comes from: an example, an upload or pasted cells, with a preview of how it was read."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

from lmassume.api.display import html_table
from lmassume.errors import InputError
from lmassume.files.examples import Example, examples
from lmassume.files.readers import DECIMALS, SEPARATORS, ReadOptions, Table, load_table, sheet_names
from lmassume.ui import choices, session
from lmassume.ui.data.memory import latest
from lmassume.ui.text import notify, say
from lmassume.ui.workload import heavy_if

_SOURCES = {"example": "Examples", "upload": "Upload a file", "paste": "Paste cells"}
_AUTOMATIC: dict[str | None, str] = {None: "Automatic"}
LARGE_FILE, MOST_PASTED = 200_000, 2_000_000


@dataclass(frozen=True)
class Source:
    """`identity` changes with the table's origin, and `version` also with how it was read."""

    identity: Hashable
    version: Hashable
    title: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    example: Example | None = None


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def _example(slug: str) -> Source:
    example = examples()[slug]
    frame = latest("table", slug, lambda: _numbered(example.frame()))
    return Source(slug, slug, example.title, frame, example=example)


def _options(data: bytes, identity: Hashable) -> ReadOptions:
    def key(name: str) -> str:
        return f"reading {name} {identity}"

    sheets = latest("sheets", identity, lambda: sheet_names(data))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        sheet = separator = None
        if sheets:
            sheet = choices.menu("Sheet", _AUTOMATIC | {name: name for name in sheets}, key("sheet"))
        else:
            separator = choices.menu("Separator", _AUTOMATIC | SEPARATORS, key("separator"))
        decimal = choices.menu("Decimal mark", _AUTOMATIC | DECIMALS, key("decimal"))
        header = st.number_input(
            "Line with the names (0 for none)", 0, 1000, None, key=key("header"), placeholder="Automatic"
        )
        missing = st.toggle("NA is missing", True, key=key("na"))
        keep = st.toggle("Keep skipped rows", key=key("keep"))
    return ReadOptions(sheet, separator, decimal, header, missing, keep)


def _overruled(table: Table, key: str) -> tuple[tuple[str, str], ...]:
    with st.container(horizontal=True):
        numbers = [column.name for column in table.columns if column.kind == "number"]
        others = [column.name for column in table.columns if column.kind != "number"]
        as_numbers = st.multiselect("Read as numbers instead", others, key=f"as numbers {key}", disabled=not others)
        as_text = st.multiselect("Read as text (groups) instead", numbers, key=f"as text {key}", disabled=not numbers)
    return (*((name, "number") for name in as_numbers), *((name, "text") for name in as_text))


def _preview(table: Table) -> None:
    rows = [
        (
            column.name,
            column.kind,
            column.missing,
            ", ".join(str(cell)[:20] for cell in table.frame[column.name].head(3)),
            column.note,
        )
        for column in table.columns
    ]
    how = f"Sheet “{table.sheet}”" if table.sheet else f"Separator: {SEPARATORS.get(table.separator or '', 'none')}"
    say(f"{len(table.frame):,} rows. {how}; decimal {DECIMALS[table.decimal]}; names from line {table.header_line}.")
    with st.container(height=260 if len(rows) > 6 else "content", border=False):
        st.html(html_table(pd.DataFrame(rows, columns=["column", "read as", "missing", "first values", "note"])))


def _read(data: bytes, identity: Hashable, title: str) -> Source | None:
    load = heavy_if(len(data) > LARGE_FILE, load_table)
    messages, preview = st.container(), st.expander("How the table was read", expanded=True)
    try:
        with preview:
            options = _options(data, identity)
            table = latest("table", (identity, options), lambda: load(data, options))
            if kinds := _overruled(table, f"{identity} {options}"):
                options = replace(options, kinds=kinds)
                table = latest("overruled table", (identity, options), lambda: load(data, options))
            _preview(table)
    except InputError as error:
        with messages:
            notify([str(error)], "bad")
        return None
    with messages:
        notify(table.notes)
    return Source(identity, (identity, options), title, _numbered(table.frame), table.notes)


def _own_table(source: str) -> Source | None:
    """The table is kept apart from its widget, which forgets it when the visitor looks at another page."""

    def uploaded() -> None:
        file = st.session_state["upload"]
        st.session_state["own upload"] = file and (file.getvalue(), file.file_id, file.name)

    if source == "upload":
        st.file_uploader(
            "CSV, TSV or XLSX. It stays in your session's memory and is never saved.", key="upload", on_change=uploaded
        )
        held = st.session_state.get("own upload")
        if held and not st.session_state["upload"]:
            say(f"Using {held[2]}, uploaded earlier.", quiet=True)
        return _read(*held) if held else None
    text = st.text_area(
        "Copy cells from a spreadsheet, names included, and paste them here",
        key="pasted",
        max_chars=MOST_PASTED,
        persist_state="session",
    )
    return _read(text.encode(), hash(text), "Pasted data") if text.strip() else None


def choose_source() -> Source | None:
    linked, new_session = session.arriving_query(), "data source" not in st.session_state
    if linked.get("example") in examples():
        st.session_state.update({"data source": "example", "example": linked["example"]})
    elif linked.get("source") in _SOURCES:
        st.session_state["data source"] = linked["source"]
    with st.container(horizontal=True, vertical_alignment="center"):
        source = choices.buttons("Source of the data", _SOURCES, "data source", persist_state="session")
        if source == "example":
            titles = {slug: example.title for slug, example in examples().items()}
            slug = choices.menu(
                "Example", titles, "example", label_visibility="collapsed", width=270, persist_state="session"
            )
            say(examples()[slug].lesson)
    if source == "example":
        session.write_query({} if slug == next(iter(titles)) else {"example": slug})
        return _example(slug)
    if new_session and linked.get("loaded"):
        notify(
            [
                "Your data are no longer here: they are kept only while your session lasts, and it was lost. Please "
                "add them again."
            ]
        )
    found = _own_table(source)
    session.write_query({"source": source} | ({"loaded": "1"} if found else {}))
    return found
