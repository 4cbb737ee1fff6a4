"""A file's cells as text, before any of them has a meaning."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from lmassume.errors import InputError
from lmassume.files.readers.limits import MAX_CELLS, MAX_COLUMNS, check_shape

_BATCH_CELLS = 50_000
_INVISIBLE = {"\0": "", "\ufeff": "", "\u200b": "", "\xa0": " ", "\u202f": " ", "\u2009": " "}
# East Asian keyboards type these for digits.
_FULL_WIDTH = dict(zip("０１２３４５６７８９．－", "0123456789.-", strict=True))


@dataclass(frozen=True)
class Grid:
    cells: pd.DataFrame  # trimmed text, "" if empty; indexed by line, without the blank lines
    widths: pd.Series  # how many cells each line had before padding
    notes: tuple[str, ...] = ()
    stored: pd.DataFrame | None = None  # where a workbook holds a real number, whose decimal mark is beyond doubt
    separator: str | None = None
    has_tall_rows: bool = False  # rows of several lines, whose later lines are not blank ones
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


def plain_text(text: str) -> str:
    """Make text that looks the same compare the same."""
    for odd, replacement in (_INVISIBLE | _FULL_WIDTH).items():
        text = text.replace(odd, replacement)
    return unicodedata.normalize("NFC", text)


def quoted(text: object, longest: int = 50) -> str:
    shown = str(text)
    return f"“{shown[:longest]}…”" if len(shown) > longest else f"“{shown}”"


def and_more(count: int) -> str:
    return f" (and {count - 1:,} more)" if count > 1 else ""


def gather(rows: Iterable[tuple[int, list[str]]]) -> tuple[pd.DataFrame, pd.Series]:
    """Numbered rows of any length to a grid's cells and widths. Batches keep few Python strings alive at once."""
    lines, lengths, batches, widest = [], [], [], 0
    batch: list[str] = []
    for line, row in rows:
        if not any(row):
            continue
        if len(row) > MAX_COLUMNS and not any(row[MAX_COLUMNS:]):
            del row[MAX_COLUMNS:]
        lines.append(line)
        lengths.append(len(row))
        batch += row
        if len(batch) > _BATCH_CELLS or len(row) > widest:
            widest = max(widest, len(row))
            check_shape(len(lines), widest, MAX_CELLS)
            batches.append(pa.array(batch, pa.large_string()))
            batch = []
    check_shape(len(lines), widest, MAX_CELLS)
    flat = pd.Series(pa.concat_arrays([*batches, pa.array([*batch, ""], pa.large_string())]), dtype="str").array
    batches.clear()
    widths = np.array(lengths, dtype=int)
    starts, padding = widths.cumsum() - widths, len(flat) - 1
    columns = (pd.Series(flat.take(np.where(at < widths, starts + at, padding))).str.strip() for at in range(widest))
    cells = pd.DataFrame(dict(enumerate(columns))).set_axis(np.array(lines, dtype=int))
    filled = cells.ne("").any(axis=1)
    if not filled.any():
        raise InputError("There is no table here: every cell is empty. Check that you chose the right file or sheet.")
    return cells if filled.all() else cells[filled], pd.Series(widths, cells.index)[filled]
