"""Tables as people save them: bytes, to a grid of cells, to a header and rows, to typed columns."""

from lmassume.model.reading.columns import Column
from lmassume.model.reading.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from lmassume.model.reading.options import DECIMALS, KINDS, SEPARATORS, ReadOptions
from lmassume.model.reading.table import Table, load_table, read_table
from lmassume.model.reading.workbook import sheet_names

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
