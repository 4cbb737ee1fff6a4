import datetime
import io
import pickle
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

from lmassume.errors import InputError
from lmassume.files.readers import MAX_BYTES, MAX_ROWS, ReadOptions, load_table, sheet_names

SHEET = "xl/worksheets/sheet1.xml"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def with_parts(parts):
    """A workbook with some of its XML replaced; each part is a list of pieces."""
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Data=[[1]]))) as old,
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name, pieces in ({name: [old.read(name)] for name in old.namelist()} | parts).items():
            with new.open(name, "w") as part:
                part.writelines(pieces)
    return buffer.getvalue()


def sheet(rows):
    return {SHEET: [f'<worksheet><dimension ref="A1:B2"/><sheetData>{rows}</sheetData></worksheet>'.encode()]}


def corners(address):
    return with_parts(sheet(f'<row><c r="A1"><v>1</v></c></row><row><c r="{address}"><v>2</v></c></row>'))


def test_cells_keep_their_meaning_and_their_line_numbers():
    day = datetime.datetime(2024, 5, 6)
    rows = [
        [],
        [None, "day", "ok", "n", "depth", "typed", "ratio"],
        [None, day, True, 3, 1.234, "2,5", "#DIV/0!"],
        [None, day.replace(hour=9), False, 4, 2.345, 1.125, 1 / 3],
    ]
    table = load_table(workbook(Data=rows))
    expected = {
        "day": ["2024-05-06", "2024-05-06 09:00:00"],
        "ok": ["TRUE", "FALSE"],
        "n": [3, 4],
        "depth": [1.234, 2.345],
        "typed": [2.5, 1.125],
        "ratio": [None, 1 / 3],
    }
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame(expected), check_exact=True)
    assert table.header_line == 2
    assert "“#DIV/0!” on line 3" in table.columns[-1].note


def test_the_first_sheet_with_data_is_read_unless_one_is_chosen():
    data = workbook(About=[["Read me"]], May=[["x", "y"], [1, 2]], June=[["x", "y"], [3, 4]], Blank=[])
    table = load_table(data)
    assert (table.sheet, table.sheets) == ("May", ("About", "May", "June", "Blank"))
    assert sheet_names(data) == table.sheets
    assert "“May”" in table.notes[0]
    assert load_table(data, ReadOptions(sheet="June")).frame["y"].tolist() == [4]
    for name, message in [("July", "no sheet called “July”"), ("Blank", "every cell is empty")]:
        with pytest.raises(InputError, match=message):
            load_table(data, ReadOptions(sheet=name))


def test_formatting_far_from_the_data_is_harmless():
    rows = '<row><c><v>1</v></c></row><row r="900000"><c r="XFD900000" s="0"/></row>'
    assert load_table(with_parts(sheet(rows))).frame.to_dict("list") == {"V1": [1]}


def test_a_damaged_workbook_is_refused():
    for data in (workbook(Data=[[1]])[:-40], with_parts(sheet("<row><c>"))):
        with pytest.raises(InputError, match="damaged"):
            load_table(data)


def test_the_row_limit_is_exact():
    assert len(load_table(b"x\n" + b"1\n" * MAX_ROWS).frame) == MAX_ROWS
    with pytest.raises(InputError, match="200,000 rows"):
        load_table(b"x\n" + b"1\n" * (MAX_ROWS + 1))


UNDER_A_CAP = """
import pickle, resource, sys
from lmassume.errors import InputError
from lmassume.files.readers import load_table
files = pickle.load(sys.stdin.buffer)
load_table(b"x,y\\n1,2\\n")
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**29,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for data in files:
    try:
        print(load_table(data).frame.shape)
    except InputError as error:
        print(ascii(str(error)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_oversized_files_are_refused_within_a_cap_on_memory():
    long_text = {"xl/sharedStrings.xml": [b"<sst><si><t>" + b"a" * 30_000 + b"</t></si></sst>"]}
    cases = [
        (b"1" * (MAX_BYTES + 1), "20 MB"),
        (b"1,2\n" * (MAX_BYTES // 4), "200,000 rows"),
        (b"1," * (MAX_BYTES // 2), "500 columns"),
        (b"\n" * MAX_BYTES, "lines"),
        (b"x," * 499 + b"y\n" + b"1,2\n" * 150_000, "cells"),
        (corners("XFD1048576"), "row 1048576, column 16384"),
        (corners("SF200000"), "cells"),
        (with_parts({SHEET: [b" " * 2**20] * 201}), "unpacked"),
        (with_parts(long_text | sheet('<row><c t="s"><v>0</v></c></row>' * 50_000)), "characters of text"),
        (with_parts({"xl/sharedStrings.xml": [b'<sst uniqueCount="4000000000"/>']}), "pieces of text"),
    ]
    files = pickle.dumps([data for data, _ in cases])
    run = subprocess.run([sys.executable, "-c", UNDER_A_CAP], input=files, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    for answer, (_, reason) in zip(run.stdout.decode().splitlines(), cases, strict=True):
        assert reason in answer
