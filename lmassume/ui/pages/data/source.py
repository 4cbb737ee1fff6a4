"""Where the table comes from: an example, an upload or pasted cells, with a preview of how it was read."""

import zlib
from collections.abc import Hashable
from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st
from pandas.api.types import is_numeric_dtype

from lmassume.api.code import LINE
from lmassume.api.display import html_table
from lmassume.errors import InputError
from lmassume.files.examples import Example, examples
from lmassume.files.readers import DECIMALS, KINDS, SEPARATORS, ReadOptions, Table, load_table, sheet_names
from lmassume.ui import controls, state
from lmassume.ui.memory import latest
from lmassume.ui.text import notify, say
from lmassume.ui.workload import heavy_if

_SOURCES = {"example": "Examples", "upload": "Upload a file", "paste": "Paste cells"}
_AUTOMATIC = {"": "Automatic"}
_READINGS = ("models", "readings")
LARGE_FILE, MOST_PASTED = 200_000, 2_000_000


@dataclass(frozen=True)
class Source:
    # Its recipe is stored under this name: an example's slug, "upload" or "paste".
    name: str
    # It changes with the table and with how that was read.
    version: Hashable
    title: str
    frame: pd.DataFrame
    # Says what the labels in its index are.
    labelling: str
    notes: tuple[str, ...] = ()
    example: Example | None = None


def label_place(name: str) -> tuple[str, ...]:
    return "models", "labels", name


def _labelled(source: Source, row_names: pd.Index | None = None) -> Source:
    """Rows go by the chosen column, or their own names, or a first column of text, or else by the frame's index."""
    frame, chosen = source.frame, state.read(label_place(source.name), "")
    first = frame.columns[0]
    if chosen in frame or (row_names is None and not is_numeric_dtype(frame[first])):
        row_names = pd.Index(frame[chosen if chosen in frame else first])
    if chosen == LINE or row_names is None:
        return source
    if row_names.hasnans or not row_names.is_unique:
        notify([f"{chosen} cannot name the rows: some of its values repeat or are missing."] if chosen in frame else [])
        return source
    # The browser's plots hold seven digits of a number.
    is_small = is_numeric_dtype(row_names) and all(label % 1 == 0 and abs(label) < 1e7 for label in row_names)
    frame, labelling = (
        frame.set_axis(row_names.astype(int if is_small else str)),
        f"Rows go by {row_names.name or 'their names'}.",
    )
    return replace(source, version=(source.version, row_names.name), frame=frame, labelling=labelling)


def _example(slug: str) -> Source:
    example = examples()[slug]
    frame = latest("example", slug, lambda: example.frame().rename(index=lambda at: at + 1))
    return _labelled(Source(slug, slug, example.title, frame, "Rows are numbered from 1.", example=example))


def _reading_place(data: bytes, sheets: tuple[str, ...], file: str) -> tuple[str, ...]:
    """Options stay with a file of the same name, or the same first line or sheets. They could misread any other."""
    start = "/".join(sheets).encode() or data[:500].partition(b"\n")[0].strip()
    stored, key = state.read(_READINGS, {}), f"{zlib.crc32(start):x}"
    named = [each for each in stored if file and state.read((*_READINGS, each, "file")) == file]
    return *_READINGS, named[-1] if named and key not in stored else key


def _options(row: controls.Row, place: tuple[str, ...], sheets: tuple[str, ...], also: state.Change) -> ReadOptions:
    sheet = separator = ""
    if sheets:
        sheet = row.menu("Sheet", (*place, "sheet"), _AUTOMATIC | {name: name for name in sheets}, also=also)
    else:
        separator = row.menu("Separator", (*place, "separator"), _AUTOMATIC | SEPARATORS, also=also)
    decimal = row.menu("Decimal mark", (*place, "decimal"), _AUTOMATIC | DECIMALS, also=also)
    header, limits = state.read((*place, "header"), ""), {"type": "number", "min": 0, "placeholder": "Auto"}
    row.text("Line with the names (0 for none)", (*place, "header"), header, attributes=limits, also=also)
    missing = row.toggle("NA is missing", (*place, "na"), True, also=also)
    keep = row.toggle("Keep skipped rows", (*place, "keep"), also=also)
    line = int(header) if header.isdecimal() else None
    return ReadOptions(sheet or None, separator or None, decimal or None, line, missing, keep)


def _overruled(row: controls.Row, place: tuple[str, ...], table: Table, also: state.Change) -> dict[str, str]:
    kinds: dict[str, str] = {}
    for kind, label in (("number", "Read as numbers instead"), ("text", "Read as text (groups) instead")):
        wanted = state.read((*place, kind), [])
        offered = [
            each.name for each in table.columns if (each.kind == "number") != (kind == "number") or each.name in wanted
        ]
        chosen = [name for name in offered if name in wanted]
        row.checks(label, (*place, kind), {name: name for name in offered}, chosen, also=also)
        kinds |= dict.fromkeys(chosen, kind)
    return kinds


def _dropped_options(place: tuple[str, ...], table: Table) -> list[str]:
    if state.read(_READINGS) and not state.read(place):
        return ["The reading options that you set were for another file, and are not used for this one."]
    names, notes = list(table.frame), []
    if (sheet := state.read((*place, "sheet"), "")) and sheet not in table.sheets:
        notes.append(f"This file has no sheet called “{sheet}”, so that choice was dropped.")
    if gone := [str(name) for kind in KINDS for name in state.read((*place, kind), []) if name not in names]:
        notes.append(f"This table has no column {', '.join(gone)}, so how to read it was dropped.")
    return notes


def _show_summary(table: Table) -> None:
    if not table.has_layout:
        say(f"{len(table.frame):,} rows.", quiet=True)
        return
    how = f"Sheet “{table.sheet}”" if table.sheet else f"Separator: {SEPARATORS.get(table.separator or '', 'none')}"
    say(
        f"{len(table.frame):,} rows. {how}; decimal {DECIMALS[table.decimal]}; names from line {table.header_line}.",
        quiet=True,
    )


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
    with st.container(height=260 if len(rows) > 6 else "content", border=False):
        st.html(html_table(pd.DataFrame(rows, columns=["column", "read as", "missing", "first values", "note"])))


def _read(name: str, data: bytes, file: str) -> Source | None:
    load, version = heavy_if(len(data) > LARGE_FILE, load_table), hash(data)
    messages, preview = st.container(), st.expander("How the table was read")
    try:
        sheets = latest("sheets", version, lambda: sheet_names(data))
        place = _reading_place(data, sheets, file)
        with preview, controls.row("reading options") as row:
            options = _options(row, place, sheets, also := state.put((*place, "file"), file))
            table = latest("table", (version, options), lambda: load(data, options))
            kinds, suspects = (
                _overruled(row, place, table, also),
                {each.name: each.code for each in table.columns if each.code},
            )
            codes = [
                (name, code)
                for name, code in suspects.items()
                if state.read((*place, "codes", name)) == code and name not in kinds
            ]
            if kinds or codes:
                options = replace(options, kinds=tuple(kinds.items()), missing=tuple(codes))
                table = latest("overruled table", (version, options), lambda: load(data, options))
    except InputError as error:
        with messages:
            notify([f"{error} The options are under “How the table was read”."], "bad")
        return None
    with preview:
        _preview(table)
    with messages:
        _show_summary(table)
        notify([*_dropped_options(place, table), *table.notes])
        if suspects:
            with controls.row("codes") as row:
                for name, code in suspects.items():
                    is_missing, own = (name, code) in codes, (*place, "codes", name)
                    label = f"Keep {code} in {name} as a number" if is_missing else f"Treat {code} in {name} as missing"
                    row.button(label, also + state.put(own, None if is_missing else code))
    notes = (*table.notes, *(f"Treated {code} in {name} as missing." for name, code in codes))
    frame = table.frame.set_axis(table.lines.rename(LINE))
    labelling = f"Rows go by their line in the {'sheet' if sheets else 'file'}, so the first is row {table.lines[0]}."
    labelling = labelling if table.has_layout else "Rows are numbered from 1."
    source = Source(name, (version, options), file or "Pasted data", frame, labelling, notes)
    return _labelled(source, table.frame.index if table.has_row_names else None)


def _uploaded(key: str) -> tuple[bytes, str]:
    """The file is kept apart from its widget, which forgets it when the visitor looks elsewhere."""

    def keep() -> None:
        file = st.session_state[key]
        st.session_state["own upload"] = file and (file.getvalue(), file.name)

    picker, words = st.columns([2, 3], vertical_alignment="center")
    picker.file_uploader("Your file", key=key, on_change=keep, label_visibility="collapsed")
    data, file = st.session_state.get("own upload") or (b"", "")
    with words:
        say(
            f"{f'Using {file}.' if file else 'Text, Excel, ODS, SPSS, Stata or R.'} It stays in your session's "
            "memory and is never "
            "saved.",
            quiet=True,
        )
    return data, file


def _pasted() -> tuple[bytes, str]:
    label = "Copy cells from a spreadsheet, names included, and paste them here"
    if len(text := st.text_area(label, key="pasted", height=68, persist_state="session")) > MOST_PASTED:
        raise InputError(
            f"A paste can have at most {MOST_PASTED:,} characters; this one has {len(text):,}. Save it as a file, and "
            "upload that."
        )
    return (text.encode() if text.strip() else b""), ""


def _own_table(source: str, uploader: str) -> Source | None:
    data, file = _uploaded(uploader) if source == "upload" else _pasted()
    earlier = ("models", "files", source)
    if not (data or file):
        if (name := state.read(earlier)) is not None:
            notify([f"Your data are no longer here, but your model is. Add {name or 'the cells'} again to restore it."])
        return None
    if state.read(earlier) != file:
        controls.settle("file", state.put(earlier, file))
    return _read(source, data, file)


def choose_source() -> Source | None:
    with controls.row("source") as row:
        source = row.buttons("Source of the data", "source", _SOURCES)
        # An uploader comes back empty. Under its old key, that could pass for the removal of its file.
        uploader = latest("uploader", (state.arrival(), source), lambda: f"upload {state.visit().serial}")
        if source == "example":
            slug = row.menu(
                "Example", "example", {slug: example.title for slug, example in examples().items()}, unlabelled=True
            )
            row.note(examples()[slug].lesson)
            return _example(slug)
    return _own_table(source, uploader)
