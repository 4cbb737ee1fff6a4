"""The reader's two entrances: bytes for the app, a path or a file for a notebook."""

import os
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import pandas as pd

from lmassume.errors import DataWarning, InputError
from lmassume.files.readers.clean import clean_frame
from lmassume.files.readers.columns import Column, read_column
from lmassume.files.readers.delimited import text_grid
from lmassume.files.readers.grid import and_more, quoted
from lmassume.files.readers.layout import find_layout
from lmassume.files.readers.limits import MAX_BYTES, MEGABYTE, at_most
from lmassume.files.readers.numbers import Spelling
from lmassume.files.readers.options import ReadOptions
from lmassume.files.readers.statistical import is_statistical, read_statistical, table_names
from lmassume.files.readers.stored import Stored
from lmassume.files.readers.suspicions import ends_in_sums, likely_code
from lmassume.files.readers.workbook import is_workbook, workbook_grid, workbook_sheets

_AUTOMATIC = ReadOptions()


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: tuple[str, ...]
    columns: tuple[Column, ...]
    sheets: tuple[str, ...]
    sheet: str | None
    separator: str | None  # None for a workbook or a single column
    decimal: str
    header_line: int
    lines: pd.Index  # of each row in the file, or its number where a file has no lines
    has_row_names: bool = False  # they are the frame's index
    has_layout: bool = True  # whether it was read from cells, so that the options about those apply


def _of_typed(frame: pd.DataFrame, separator: str | None, header_line: int) -> Table:
    columns = tuple(
        Column(str(name), "number" if values.dtype.kind in "if" else "text", int(pd.isna(values.array).sum()), "")
        for name, values in frame.items()
    )
    lines = pd.RangeIndex(header_line + 1, header_line + 1 + len(frame))
    return Table(frame, (), columns, (), None, separator, ".", header_line, lines)


def _of_stored(stored: Stored, options: ReadOptions) -> Table:
    """Its columns have kinds of their own, so only a change of kind needs any reading."""
    frame, notes = stored.frame.copy(deep=False), list(stored.notes)
    _require_columns(dict(options.kinds), list(frame))
    for name, kind in options.kinds:
        cells = frame[name].astype(object).map(lambda cell: str(cell).removesuffix(".0"), na_action="ignore")
        cells = cells.fillna("").astype("str").set_axis(pd.RangeIndex(1, len(frame) + 1))
        typed = read_column(cells, Spelling.of(cells, None), ".", kind, na_is_missing=False)
        frame[name] = typed.values.array
        notes += [f"Column {quoted(name)} {note}" for note in typed.notes]
    found = replace(_of_typed(frame, None, 0), notes=tuple(notes), sheets=stored.names, sheet=stored.name)
    return replace(found, has_row_names=not isinstance(frame.index, pd.RangeIndex), has_layout=False)


def _require_columns(wanted: Iterable[str], names: Sequence[Hashable]) -> None:
    if unknown := [name for name in wanted if name not in names]:
        known = ", ".join(map(quoted, names[:20]))
        raise InputError(f"There is no column {quoted(unknown[0])} to set the kind of. The columns are {known}.")


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets or data frames to choose from, even if one of them cannot be read."""
    return table_names(data) if is_statistical(data) else workbook_sheets(data)


def _checked(table: Table, options: ReadOptions) -> Table:
    """With the codes that were declared missing taken out, and a note on any other number that may not be data."""
    frame, notes, columns = table.frame, list(table.notes), {each.name: each for each in table.columns}
    for name, code in options.missing:
        if name not in columns or columns[name].kind != "number":
            raise InputError(f"There is no column of numbers {quoted(name)} to treat {code} as missing in.")
        frame = frame.assign(**{name: frame[name].mask(frame[name] == code)})
        columns[name] = replace(columns[name], missing=int(frame[name].isna().sum()))
    numbers = {name: frame[name].to_numpy() for name, each in columns.items() if each.kind == "number"}
    for name, values in numbers.items():
        if (found := likely_code(values)) is not None:
            lines = table.lines[values == found]
            place = f"{'on line' if table.header_line else 'in row'} {lines[0]}{and_more(len(lines))}"
            notes.append(f"Column {quoted(name)} has {found} {place}, which may be a code for missing. It was kept.")
            columns[name] = replace(columns[name], code=found)
    if not options.keep_rows and ends_in_sums(list(numbers.values())):
        notes.append(f"Kept line {table.lines[-1]}, which equals the sum of the rows above. Delete it if a total.")
    return replace(table, frame=frame, notes=tuple(notes), columns=tuple(columns.values()))


def load_table(data: bytes, options: ReadOptions = _AUTOMATIC) -> Table:
    """Read a file or pasted cells, and say all that was skipped or converted."""
    at_most(-(-len(data) // MEGABYTE), MAX_BYTES // MEGABYTE, "MB of data", "The file")
    if is_statistical(data):
        return _checked(_of_stored(read_statistical(data, options.sheet), options), options)
    frame = clean_frame(data) if replace(options, missing=()) == _AUTOMATIC else None
    return _checked(_of_cells(data, options) if frame is None else _of_typed(frame, ",", 1), options)


def _of_cells(data: bytes, options: ReadOptions) -> Table:
    grid = workbook_grid(data, options.sheet) if is_workbook(data) else text_grid(data, options.separator)
    layout = find_layout(grid, options)
    kinds = dict(options.kinds)
    _require_columns(kinds, list(layout.names.values()))

    cells = {name: layout.body[at].rename(name) for at, name in layout.names.items()}
    spellings = {
        name: Spelling.of(cells[name], None if grid.stored is None else grid.stored[at])
        for at, name in layout.names.items()
    }
    marks = {spelling.decimal for name, spelling in spellings.items() if kinds.get(name) != "text"} - {None}
    shared_mark = next(iter(marks)) if len(marks) == 1 else None
    notes = [*grid.notes, *layout.notes]
    if "," in marks and options.decimal is None:
        where = "" if shared_mark else " in some columns, and points in others"
        notes.append(f"Read commas as decimal marks{where}: 2,5 is two and a half.")

    values, columns = {}, []
    for name, spelling in spellings.items():
        decimal, doubts = options.decimal or ".", list[str]()
        if options.decimal is None and kinds.get(name) != "text":
            decimal, doubts = spelling.settle(name, shared_mark, grid.separator)
        typed = read_column(cells[name], spelling, decimal, kinds.get(name), options.na_is_missing)
        own_notes = doubts + [f"Column {quoted(name)} {note}" for note in typed.notes]
        values[name] = typed.values.reset_index(drop=True)
        columns.append(Column(name, typed.kind, int(typed.values.isna().sum()), " ".join(own_notes)))
        notes += own_notes
    frame = pd.DataFrame(values)
    if layout.row_names is not None:
        frame.index = layout.row_names
    decimal = options.decimal or shared_mark or "."
    return Table(
        frame,
        tuple(notes),
        tuple(columns),
        grid.sheets,
        grid.sheet,
        grid.separator,
        decimal,
        layout.header_line,
        layout.body.index,
        layout.row_names is not None,
    )


def read_table(
    source: str | os.PathLike[str] | IO[bytes],
    *,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_line: int | None = None,
    na_is_missing: bool = True,
    keep_rows: bool = False,
    kinds: Mapping[str, str] | None = None,
    missing: Mapping[str, float] | None = None,
) -> pd.DataFrame:
    """Read a text file, a workbook, or a file of SPSS, Stata or R. Row names become the index.

    Whatever was skipped or converted is reported as a `DataWarning`. None lets the reader decide. `header_line` counts
    from 1, with 0 for no names; `keep_rows` keeps rows that look like units, totals or footnotes. By a column's name,
    `kinds` gives "number" or "text", and `missing` a number, such as -999, that stands for a missing value.
    """
    pairs = tuple(dict(kinds or {}).items())
    options = ReadOptions(
        sheet, separator, decimal, header_line, na_is_missing, keep_rows, pairs, tuple(dict(missing or {}).items())
    )
    table = load_table(_read_bytes(source), options)
    for note in table.notes:
        warnings.warn(note, DataWarning, stacklevel=2)
    return table.frame


def _read_bytes(source: str | os.PathLike[str] | IO[bytes]) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).expanduser().open("rb") as file:
                return file.read(MAX_BYTES + 1)
        return b"" + source.read(MAX_BYTES + 1)  # fails for a file opened as text
    except (OSError, ValueError, TypeError, AttributeError) as error:
        reason = getattr(error, "strerror", None) or "it is not a path, or a file opened with mode 'rb'"
        raise InputError(f"Cannot read {quoted(source, 200)}: {reason}. Check the file's name and folder.") from error
