"""How large a table may be."""

from lmassume.errors import InputError

MEGABYTE = 2**20
MAX_BYTES = 20 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_ROWS = 200_000
MAX_COLUMNS = 500
MAX_CELLS = MAX_BYTES // 2  # all that a full text file can hold, so only a sparse table passes it
MAX_SHEET_CELLS = 5_000_000
MAX_CHARACTERS = MAX_UNPACKED_BYTES // 4  # in all the cells, where a file can store a text once and use it often
MAX_R_OBJECTS = 1_000_000  # each text cell is one, and costs hundreds of bytes while it is parsed
MAX_READING_SECONDS = 60  # for an SPSS or Stata file
MAX_LINES = 2**20  # blank ones too: a spreadsheet may export its whole height
MARGIN = 200  # rows around the data, for titles and totals


def at_most(count: int, limit: int, things: str, place: str = "The table") -> None:
    if count > limit:
        raise InputError(
            f"{place} has more than {limit:,} {things}, which is the limit. "
            "Copy only the rows and columns that you need to a new file."
        )


def check_unpacked(size: int, place: str) -> None:
    at_most(-(-size // MEGABYTE), MAX_UNPACKED_BYTES // MEGABYTE, "MB of contents when unpacked", place)


def check_shape(rows: int, columns: int, max_cells: int, place: str = "The table") -> None:
    at_most(rows - MARGIN, MAX_ROWS, "rows", place)
    at_most(columns, MAX_COLUMNS, "columns", place)
    at_most(rows * columns, max_cells, "cells (counting empty ones)", place)
