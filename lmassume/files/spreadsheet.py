"""Tables to download, safe to open in a spreadsheet."""

import codecs
import io

import pandas as pd
import pyarrow as pa
from pyarrow import csv

_FORMULA_START = r"[\t\r\n]|\s*[-=+@＝＋－＠]"
_SIGNED_NUMBER = r"[-+][0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"


def to_csv(frame: pd.DataFrame) -> bytes:
    """CSV without the index, at full precision. The byte-order mark tells Excel that it is UTF-8."""
    columns = [column if column.dtype.kind in "biufM" else defused(column) for _, column in frame.items()]
    names = defused(pd.Series(list(map(str, frame.columns))))
    # pandas would hold Python's lock for seconds on a large table, and stall every other visitor.
    csv.write_csv(pa.table(list(map(pa.array, columns)), names=names.tolist()), file := io.BytesIO())
    return codecs.BOM_UTF8 + file.getvalue()


def defused(cells: pd.Series) -> pd.Series:
    """An apostrophe makes a spreadsheet show a formula rather than run it."""
    text = cells.astype("str")
    text = text.mask(text.str.match(f"(?:{_FORMULA_START})") & ~text.str.fullmatch(_SIGNED_NUMBER), "'" + text)
    # Where semicolons or tabs separate cells, the text after one starts a cell of its own.
    return text.str.replace(r'([;\t\r\n][ "]*)([-=+@])', r"\1'\2", regex=True)
