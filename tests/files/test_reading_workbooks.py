import datetime
import io
import pickle
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt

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


def xls(hidden=(), **sheets):
    """A cell is a value, or a value and its number format. Rows are a list, or a dict by position."""
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        page = book.add_sheet(name)
        page.visibility = int(name in hidden)
        for at, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, tuple):
                    page.write(at, column, cell[0], xlwt.easyxf(num_format_str=cell[1]))
                elif cell is not None:
                    page.write(at, column, cell)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def ods(hidden=(), manifest="", **sheets):
    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="{"off" if name in hidden else "on"}">{rows}</table:table>'
        for name, rows in sheets.items()
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest>{manifest}</manifest:manifest>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:automatic-styles><style:style style:name="off" '
            'style:family="table"><style:table-properties table:display="false"/></style:style>'
            f"</office:automatic-styles><office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
            "</office:document-content>",
        )
    return buffer.getvalue()


def cell(value=None, times=1, kind="float", more=""):
    start = f'<table:table-cell table:number-columns-repeated="{times}" {more}'
    if isinstance(value, str) and kind == "float":
        return f'{start} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    key = "date-value" if kind == "date" else "value"
    return f"{start}/>" if value is None else f'{start} office:value-type="{kind}" office:{key}="{value}"/>'


def row(*cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def in_each_format(hidden=(), **sheets):
    book = openpyxl.load_workbook(io.BytesIO(workbook(**sheets)))
    for name in hidden:
        book[name].sheet_state = "hidden"
    book.save(buffer := io.BytesIO())
    as_xml = {name: "".join(row(*map(cell, cells)) for cells in rows) for name, rows in sheets.items()}
    return buffer.getvalue(), xls(hidden, **sheets), ods(hidden, **as_xml)


def test_every_format_gives_the_same_table():
    texts = ["é" * 9000, "ж" * 9000, "b"]  # these run over several records of an .xls
    rows = [[None], [None], [None, "n", "depth", "text"], *([None, n, n + 0.234, texts[n]] for n in range(3))]
    for data in in_each_format(About=[["Read me"]], Data=rows):
        table = load_table(data)
        assert table.frame.to_dict("list") == {"n": [0, 1, 2], "depth": [0.234, 1.234, 2.234], "text": texts}
        assert (table.header_line, table.sheet, sheet_names(data)) == (3, "Data", ("About", "Data"))
        with pytest.raises(InputError, match="damaged"):
            load_table(data[: len(data) // 2])


def test_a_hidden_sheet_is_read_only_if_chosen_or_the_rest_are_empty():
    old = [["x", "y"], [1, 2]]
    for data in in_each_format(["Old"], Old=old, New=[["x"], [3], [4]]):
        assert load_table(data).sheet == "New"
        assert load_table(data, ReadOptions(sheet="Old")).frame["y"].tolist() == [2]
    for data in in_each_format(["Old"], Blank=[], Old=old):
        assert "“Old” is hidden" in load_table(data).notes[1]


@pytest.mark.parametrize(("style", "scales"), [("0%", True), ("0.000%", True), ('0.0"%"', False), (r"0\%", False)])
def test_percentages_are_fractions_with_a_note(style, scales):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=[["x", "share"], [1, 0.12]])))
    book["Data"]["B2"].number_format = style
    book.save(buffer := io.BytesIO())
    in_ods = row(cell("x"), cell("share")) + row(cell(1), cell(0.12, kind="percentage" if scales else "float"))
    for data in (buffer.getvalue(), xls(Data=[["x", "share"], [1, (0.12, style)]]), ods(Data=in_ods)):
        table = load_table(data)
        assert table.frame["share"].tolist() == [0.12]
        assert any("12% is 0.12" in note for note in table.notes) == scales


def test_an_ods_repeats_cells_and_pads_to_the_edge_of_the_sheet():
    rows = row(cell("x"), cell("y"), cell("day"), cell(times=16381))
    rows += row(cell(7, times=2), cell("2024-05-06", kind="date"), cell(times=16381), times=2)
    rows += row(cell(1, more='table:number-rows-spanned="2"'), cell(2), cell("2024-05-07T09:00:00", kind="date"))
    table = load_table(ods(Data=rows + row(cell(times=16384), times=1048570)))
    days = ["2024-05-06", "2024-05-06", "2024-05-07 09:00:00"]
    assert table.frame.to_dict("list") == {"x": [7, 7, 1], "y": [7, 7, 2], "day": days}
    assert "Merged cells, first on line 4" in table.notes[0]


def test_a_password_is_named_as_the_cause():
    code_page, file_pass = b"\x42\0\2\0\xb0\4", b"\x2f\0\2\0\1\0"
    for data in (ods(manifest="<manifest:encryption-data/>"), xls(Data=[[1]]).replace(code_page, file_pass)):
        with pytest.raises(InputError, match="locked with a password"):
            load_table(data)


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
        (ods(Data=row(cell(1, times=16000), times=10**6)), "200,000 rows"),
        (ods(Data=row(cell(1, times=500), times=10**5)), "cells"),
        (ods(Data=row(cell(times=16000), cell()) * 2000), "formatted empty cells"),
        (ods(Data=row(cell("a" * 30_000), times=10**5)), "characters of text"),
        (ods(Data=row(cell('<text:s text:c="2000000000"/>'))), "characters of text"),
        (ods(**{f"S{n}": row(cell(1, times=400), times=10**4) for n in range(20)}), "all its sheets"),
        (xls(Data={0: [1], 65535: [None] * 255 + [2]}), "row 65536, column 256"),
        (xls(Data=[["a" * 30_000]] * 2000), "characters of text"),
        (
            xls(Data=[[1]]).replace(b"\0\2\x0e\0" + bytes(4) + b"\1\0\0\0", b"\0\2\x0e\0" + bytes(4) + b"\xff" * 4),
            "damaged",
        ),
    ]
    files = pickle.dumps([data for data, _ in cases])
    run = subprocess.run([sys.executable, "-c", UNDER_A_CAP], input=files, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    for answer, (_, reason) in zip(run.stdout.decode().splitlines(), cases, strict=True):
        assert reason in answer
