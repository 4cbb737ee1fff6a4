"""Tables as people save them: bytes, to a grid of cells, to a header and rows, to typed columns."""

from lmassume.files.readers.columns import Column
from lmassume.files.readers.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from lmassume.files.readers.options import DECIMALS, KINDS, SEPARATORS, ReadOptions
from lmassume.files.readers.table import Table, load_table, read_table, sheet_names

__all__ = [
    "DECIMALS",
    "KINDS",
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "SEPARATORS",
    "Column",
    "ReadOptions",
    "Table",
    "load_table",
    "read_table",
    "sheet_names",
]
