"""The reader's two entrances: bytes for the app, a path or a file for a notebook."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from lmassume.errors import DataWarning, InputError
from lmassume.files.readers.columns import Column, read_column
from lmassume.files.readers.delimited import text_grid
from lmassume.files.readers.grid import quoted
from lmassume.files.readers.layout import find_layout
from lmassume.files.readers.limits import MAX_BYTES, MEGABYTE, at_most
from lmassume.files.readers.numbers import Spelling
from lmassume.files.readers.options import ReadOptions
from lmassume.files.readers.workbook import is_workbook, workbook_grid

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
    lines: pd.Index  # of each row, in the file
    has_row_names: bool  # R and pandas write them as a first column without a name


def load_table(data: bytes, options: ReadOptions = _AUTOMATIC) -> Table:
    """Read CSV, TSV, XLSX or pasted cells, and say all that was skipped or converted."""
    at_most(-(-len(data) // MEGABYTE), MAX_BYTES // MEGABYTE, "MB of data", "The file")
    grid = workbook_grid(data, options.sheet) if is_workbook(data) else text_grid(data, options.separator)
    layout = find_layout(grid, options)
    kinds = dict(options.kinds)
    if unknown := [name for name in kinds if name not in layout.names.values()]:
        known = ", ".join(map(quoted, list(layout.names.values())[:20]))
        raise InputError(f"There is no column {quoted(unknown[0])} to set the kind of. The columns are {known}.")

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
    if not options.keep_rows and _ends_in_sums(frame):
        notes.append(
            f"Kept line {layout.body.index[-1]}, which equals the sum of the rows above. Delete it if a total."
        )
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
        layout.has_row_names,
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
) -> pd.DataFrame:
    """Read a CSV, TSV or XLSX file. Whatever was skipped or converted is reported as a `DataWarning`.

    None lets the reader decide. `header_line` counts from 1, with 0 for no names; `kinds` maps a column's name to
    "number" or "text"; `keep_rows` keeps rows that look like units, totals or footnotes.
    """
    pairs = tuple(dict(kinds or {}).items())
    options = ReadOptions(sheet, separator, decimal, header_line, na_is_missing, keep_rows, pairs)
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


def _ends_in_sums(frame: pd.DataFrame) -> bool:
    """Catches a totals row with no label, or one in another language. One matching column could be chance."""
    numbers = frame.select_dtypes("number")
    if len(frame) < 4 or numbers.shape[1] < 2:
        return False
    with np.errstate(all="ignore"):
        above, last = numbers.iloc[:-1], numbers.iloc[-1].to_numpy(float)
        matches = np.isclose(above.sum(), last, rtol=1e-6, atol=0) & (last > above.max().to_numpy())
    return bool(matches.sum() >= 2)
