"""XLSX workbooks to a grid."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook, CellError

from lmassume.errors import InputError
from lmassume.files.readers.grid import Grid, gather, plain_text, quoted
from lmassume.files.readers.survey import Survey


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets to choose from, even if one of them cannot be read. Empty for a text file."""
    if not is_workbook(data):
        return ()
    with _surveyed(data) as survey:
        return tuple(survey.sheets)


def workbook_grid(data: bytes, wanted: str | None) -> Grid:
    with _surveyed(data) as survey:
        sheets = tuple(survey.sheets)
        listing = ", ".join(map(quoted, sheets[:20]))
        if wanted is not None and wanted not in sheets:
            raise InputError(f"The workbook has no sheet called {quoted(wanted)}. Choose from {listing}.")
        survey.check_shared_text()
        candidates = sheets if wanted is None else (wanted,)
        name = next((name for name in candidates if survey.check_sheet(name)), candidates[0])
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_name(name, load_merged_cells=True)
        stored = bytearray()

        def rows() -> Iterator[list[str]]:
            for row in sheet.iter_rows(preserve_errors=True) if sheet.height else ():
                stored.extend([type(cell) is float for cell in row])
                yield list(map(_as_text, row))

        cells, widths = gather(enumerate(rows(), start=1))
    notes = []
    if wanted is None and len(sheets) > 1:
        notes.append(f"Read only the sheet {quoted(name)}, out of {listing}. Choose the sheet to read another.")
    if tall := [top + 1 for (top, _), (bottom, _) in sheet.merged_cell_ranges if bottom > top]:
        notes.append(
            f"Merged cells, first on line {min(tall)}, fill only their top row. Unmerge them and fill it down."
        )
    is_number = np.frombuffer(stored, dtype=bool).reshape(-1, sheet.width)[cells.index - 1]
    return Grid(cells, widths, tuple(notes), pd.DataFrame(is_number, cells.index), sheet=name, sheets=sheets)


@contextmanager
def _surveyed(data: bytes) -> Iterator[Survey]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield Survey(archive)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # zip, zlib and XML each fail in their own way, and a Rust panic is no Exception
        raise InputError(
            "This file cannot be opened as an .xlsx workbook. It may be damaged, locked with a password, or in another "
            "format such as .xls or .ods. Open it in your spreadsheet and save it as .xlsx or CSV."
        ) from error


def _as_text(cell: object) -> str:
    match cell:
        case float():
            return repr(cell).removesuffix(".0")
        case str():
            return cell if cell.isascii() else plain_text(cell)
        case bool():
            return str(cell).upper()
        case CellError():
            return cell.value
        case datetime.datetime():
            return str(cell).removesuffix(" 00:00:00")
    return str(cell)
