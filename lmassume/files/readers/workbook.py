"""XLSX, XLS and ODS workbooks to a grid."""

import datetime
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from lmassume.errors import InputError
from lmassume.files.readers.grid import Grid, gather, plain_text, quoted
from lmassume.files.readers.limits import check_unpacked
from lmassume.files.readers.survey import Extent, OdsSurvey, Survey, XlsSurvey


@dataclass(frozen=True)
class _Book:
    sheets: tuple[str, ...]
    hidden: set[str]
    measure: Callable[[str], Extent]  # refuses a sheet that is too large, so it comes before `load`
    load: Callable[[str], CalamineSheet]
    tells_merges: bool = True


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_sheets(data: bytes) -> tuple[str, ...]:
    """The sheets to choose from, even if one of them cannot be read. Empty for a text file."""
    if not is_workbook(data):
        return ()
    with _surveyed(data) as book:
        return book.sheets


def workbook_grid(data: bytes, wanted: str | None) -> Grid:
    with _surveyed(data) as book:
        sheets = book.sheets
        listing = ", ".join(map(quoted, sheets[:20]))
        if wanted is not None and wanted not in sheets:
            raise InputError(f"The workbook has no sheet called {quoted(wanted)}. Choose from {listing}.")
        name = _first_with_data(book) if wanted is None else wanted
        extent, sheet = book.measure(name), book.load(name)
        stored = bytearray()

        def rows() -> Iterator[list[str]]:
            for row in sheet.iter_rows(preserve_errors=True) if sheet.height else ():
                stored.extend([type(cell) in (float, int) for cell in row])
                yield list(map(_as_text, row))

        cells, widths = gather(enumerate(rows(), start=1))
    notes = []
    if wanted is None and len(sheets) > 1:
        notes.append(f"Read only the sheet {quoted(name)}, out of {listing}. Choose the sheet to read another.")
    if wanted is None and name in book.hidden:
        notes.append(f"The sheet {quoted(name)} is hidden, but the visible ones are empty.")
    merges = sheet.merged_cell_ranges if book.tells_merges else []
    if tall := min((top + 1 for (top, _), (bottom, _) in merges if bottom > top), default=extent.first_tall_merge):
        notes.append(f"Merged cells, first on line {tall}, fill only their top row. Unmerge them and fill it down.")
    if extent.has_percentages:
        notes.append("Read cells formatted as percentages as fractions: 12% is 0.12, where a CSV would give 12.")
    is_number = np.frombuffer(stored, dtype=bool).reshape(-1, sheet.width)[cells.index - 1]
    return Grid(cells, widths, tuple(notes), pd.DataFrame(is_number, cells.index), sheet=name, sheets=sheets)


def _first_with_data(book: _Book) -> str:
    """A hidden sheet tends to hold lookup lists or old data, so anything visible comes first."""
    for hidden in (False, True):
        names = [name for name in book.sheets if (name in book.hidden) == hidden]
        for quality in ("looks_like_data", "height"):
            for name in names:
                if getattr(book.measure(name), quality):
                    return name
    return book.sheets[0]


def _xlsx(data: bytes, survey: Survey) -> _Book:
    @cache
    def prepare() -> None:  # not needed just to list the sheets
        survey.check_shared_text()
        survey.find_percent_styles()

    @cache
    def measure(name: str) -> Extent:
        prepare()
        return survey.measure(name)

    def load(name: str) -> CalamineSheet:
        return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_name(name, load_merged_cells=True)

    return _Book(tuple(survey.sheets), survey.hidden, measure, load)


def _loaded_whole(data: bytes, survey: OdsSurvey | XlsSurvey) -> _Book:
    book, tells_merges = CalamineWorkbook.from_filelike(io.BytesIO(data)), isinstance(survey, XlsSurvey)
    listed = zip(book.sheets_metadata, survey.sheets, strict=True)
    extents = {sheet.name: extent for sheet, extent in listed if sheet.typ == SheetTypeEnum.WorkSheet}
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}

    def load(name: str) -> CalamineSheet:
        return book.get_sheet_by_name(name, load_merged_cells=tells_merges)

    return _Book(tuple(extents), hidden, extents.__getitem__, load, tells_merges)


@contextmanager
def _surveyed(data: bytes) -> Iterator[_Book]:
    try:
        if not data.startswith(b"PK"):
            yield _loaded_whole(data, XlsSurvey(data))
            return
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_unpacked(sum(part.file_size for part in archive.infolist()), "The workbook")
            parts = [name.lower() for name in archive.namelist()]
            if "content.xml" not in parts:
                yield _xlsx(data, Survey(archive))
            elif any("workbook." in name for name in parts):
                raise LookupError("parts of two formats, so calamine might load the one that was not measured")
            else:
                yield _loaded_whole(data, OdsSurvey(archive))
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # zip, zlib and XML each fail in their own way, and a Rust panic is no Exception
        raise InputError(
            "This file cannot be opened as an .xlsx, .xls or .ods workbook. It may be damaged, or in another format "
            "such as .xlsb or .numbers. Open it in your spreadsheet and save it as .xlsx or CSV."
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
