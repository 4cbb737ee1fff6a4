"""The short way, for a file in which there is nothing to decide and nothing to report."""

import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute, csv

from lmassume.files.readers.columns import group_key
from lmassume.files.readers.layout import ROW_NAME_HEADINGS, SUMMARY
from lmassume.files.readers.limits import MAX_COLUMNS, MAX_LINES, MAX_ROWS
from lmassume.files.readers.numbers import NO_VALUE, OTHER_NO_VALUE

# Plain ASCII words, with no sign that could be a separator or a quotation mark.
_WORD = r"[A-Za-z][\w.()/%+-]*(?: [\w.()/%+-]+)*"
_NOT_A_VALUE = frozenset(NO_VALUE + OTHER_NO_VALUE)
_MOST_WORDS = 1000
_READING = csv.ReadOptions(use_threads=False)
_CONVERTING = csv.ConvertOptions(null_values=NO_VALUE, true_values=[], false_values=[], timestamp_parsers=["%"])


def _are_plain(words: list[str]) -> bool:
    is_ordinary = (re.fullmatch(_WORD, word, re.ASCII) and not re.fullmatch(SUMMARY, word) for word in words)
    return all(is_ordinary) and _NOT_A_VALUE.isdisjoint(words) and len(set(map(group_key, words))) == len(words)


def _values(column: pa.ChunkedArray) -> np.ndarray | pd.api.extensions.ExtensionArray | None:
    if pa.types.is_string(column.type):
        words = compute.unique(column)
        return pd.array(column, dtype="str") if len(words) <= _MOST_WORDS and _are_plain(words.to_pylist()) else None
    if column.type not in (pa.int64(), pa.float64()):
        return None
    values = np.array(column)
    # Arrow reads "nan" and "inf" as numbers. A gap in the last row could mark a footnote.
    is_sound = np.count_nonzero(~(np.abs(values) < 1e17)) == column.null_count and not np.isnan(values[-1])
    return values if is_sound else None


def clean_frame(data: bytes) -> pd.DataFrame | None:
    """None unless it is commas, one line of names, and columns that are all numbers or all plain words."""
    lines = data.count(b"\n") + (not data.endswith(b"\n"))
    if b"\r" in data and data.count(b"\r") != data.count(b"\r\n"):
        return None
    # Arrow would read hexadecimal numbers, and "+4" as no whole number.
    if b"+" in data and re.search(rb"\+(?<![eE]\+)", data):
        return None
    if not 1 < lines <= min(MAX_ROWS, MAX_LINES) or b"0x" in data or b"0X" in data or b"\t" in data:
        return None
    if not 0 < data.count(b",", 0, data.find(b"\n")) < MAX_COLUMNS:
        return None
    try:
        table = csv.read_csv(io.BytesIO(data), _READING, convert_options=_CONVERTING)
        names = table.column_names
    except (pa.ArrowException, UnicodeDecodeError):
        return None
    is_special = names[0] in ROW_NAME_HEADINGS or any("date" in name.lower() for name in names)
    if len(table) != lines - 1 or is_special or not _are_plain(names):
        return None
    columns = {name: _values(column) for name, column in zip(names, table.columns, strict=True)}
    # A first column without gaps shows that no row is empty.
    if any(values is None for values in columns.values()) or table.column(0).null_count:
        return None
    return pd.DataFrame(columns, copy=False) if any(isinstance(each, np.ndarray) for each in columns.values()) else None
