import bz2
import datetime
import gzip
import io
import struct
import subprocess
import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from lmassume.errors import InputError
from lmassume.files.readers.statistical import is_statistical, read_statistical, table_names
from tests.support import program

R_FILES = r"""
d <- data.frame(
  dose = factor(c("low", "high", NA), c("low", "unused", "high")), down = 3:1, n = c(1L, NA, 3L), y = c(0.5, NA, 2),
  ok = c(TRUE, FALSE, TRUE), maybe = c(TRUE, NA, FALSE), word = c("\u00e9", NA, iconv("\u00fc", "UTF-8", "latin1")),
  id = as.character(c(1L, NA, 3L)), day = as.Date(c("2024-05-06", NA, "1500-01-01")),
  time = as.POSIXct(c("2024-05-06 09:30:00", NA, "2024-01-01 00:00:00"), tz = "Europe/Paris")
)
d$z <- scale(c(1, 2, 3))
d$sex <- structure(c(2, 1, 9), labels = c(m = 1, f = 2), na_values = 9)
d$nested <- list(1, 2, 3)
for (way in c("gzip", "bzip2", "xz")) saveRDS(d, way, compress = way)
saveRDS(d, "plain", compress = FALSE)
saveRDS(d, "old", version = 2)
fit <- lm(mpg ~ wt, mtcars)
f <- compiler::cmpfun(function(x) x + 1)
some <- iris[c(5, 60), ]
save(fit, f, mtcars, some, file = "several")
saveRDS(fit, "model")
saveRDS(as.raw(1), "raw")
save(d, file = "ascii", ascii = TRUE)
saveRDS(d[0, ], "empty")
saveRDS(data.frame(x = 1:200001), "long")
saveRDS(as.data.frame(matrix(0, 1, 501)), "wide")
saveRDS(1:2e9, "sequence")
saveRDS(as.character(1:2e6), "deferred")
saveRDS(setNames(data.frame(1, 2, 3), c("x", "x", "")), "names")
"""


@pytest.fixture(scope="module")
def r_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("r")
    (folder / "make.R").write_text(R_FILES)
    subprocess.run([program("Rscript"), "make.R"], cwd=folder, check=True)
    return lambda name: (folder / name).read_bytes()


@pytest.fixture
def written(tmp_path):
    def write(writer, columns, **options):
        writer(pd.DataFrame(columns), tmp_path / "file", **options)
        return (tmp_path / "file").read_bytes()

    return write


def by_pandas(columns, **options):
    pd.DataFrame(columns).to_stata(buffer := io.BytesIO(), write_index=False, **options)
    return buffer.getvalue()


def read(data, expected):
    assert is_statistical(data)
    assert table_names(data) == ()
    stored = read_statistical(data, None)
    pd.testing.assert_frame_equal(stored.frame, pd.DataFrame(expected), check_exact=True, check_index_type=True)
    return " ".join(stored.notes)


def refused(data, reason, wanted=None):
    with pytest.raises(InputError, match=reason):
        read_statistical(data, wanted)


@pytest.mark.parametrize("packing", [{}, {"row_compress": True}, {"compress": True}])
def test_spss(written, packing):
    columns = {
        "dose": [2, 1, 9],
        "scale": [1, 3, 5],
        "twins": [1, 2, 1],
        "age": [30.5, -8, -9],
        "town": ["b", "a", "?"],
        "word": ["é", "", "z"],
        "day": [datetime.date(2024, 5, 6), None, datetime.date(1900, 1, 1)],
    }
    labels = {
        "dose": {2: "high", 1: "low", 3: "unused", 9: "refused"},
        "scale": {1: "never", 5: "always"},
        "twins": {1: "same", 2: "same"},
        "town": {"a": "York", "b": "Bath"},
    }
    missing = {"dose": [9], "age": [{"lo": -9, "hi": -1}], "town": ["?"]}
    data = written(pyreadstat.write_sav, columns, variable_value_labels=labels, missing_ranges=missing, **packing)
    expected = {
        "dose": pd.Categorical(["high", "low", None], ["low", "high", "unused"]),
        "scale": [1, 3, 5],
        "twins": pd.Categorical(["same (1)", "same (2)", "same (1)"]),
        "age": [30.5, None, None],
        "town": pd.Categorical(["Bath", "York", None], ["York", "Bath"]),
        "word": ["é", None, "z"],
        "day": ["2024-05-06", None, "1900-01-01"],
    }
    notes = read(data, expected)
    assert "“age” has a code that the file declares missing in 2 of its cells: “-8” (and 1 more)" in notes
    assert "“scale” has labels for only some of its values (1 is “never”)" in notes
    refused(data[:-30], "SPSS file cannot be read. It is damaged")


def test_a_file_that_crashes_pyreadstat_is_refused(written):
    data = written(pyreadstat.write_sav, {"a": [1.0]}, variable_value_labels={"a": {1: "one"}})
    labelled_column = struct.pack("<3i", 4, 1, 1)
    refused(data.replace(labelled_column, labelled_column[:-1] + b"\xff", 1), "It is damaged")


def test_stata_labels_and_extended_missing_values(written):
    data = written(
        pyreadstat.write_dta,
        {"dose": [2, 1, "a"], "y": [0.5, "b", np.nan]},
        variable_value_labels={"dose": {1: "low", 2: "high", "a": "refused"}},
        missing_user_values={"dose": ["a"], "y": ["b"]},
    )
    notes = read(data, {"dose": pd.Categorical(["high", "low", None], ["low", "high"]), "y": [0.5, None, None]})
    assert "“.a”" in notes
    refused(data[: len(data) // 2], "Stata file cannot be read. It is damaged")


@pytest.mark.parametrize("version", [114, 117, 118, 119])
def test_stata_dates(version):
    starts = {
        "td": "2024-05-06",
        "tc": "2024-05-06 09:30:00",
        "tw": "2024-01-08",
        "tm": "1950-05-01",
        "tq": "2024-04-01",
    }
    columns = {unit: pd.to_datetime([text, None]) for unit, text in starts.items()} | {"word": ["é", ""]}
    data = by_pandas(columns, convert_dates={unit: unit for unit in starts}, version=version)
    read(data, {unit: [text, None] for unit, text in starts.items()} | {"word": ["é", None]})


def test_oversized_spss_and_stata_files_are_refused(written):
    for writer in (pyreadstat.write_sav, pyreadstat.write_dta):
        refused(written(writer, {f"x{n}": [1.0] for n in range(501)}), "500 columns")
    refused(by_pandas({"x": np.zeros(200_001, "int8")}), "200,000 rows")
    small = written(pyreadstat.write_sav, {"x": [1.0]})
    refused(small[:80] + struct.pack("<i", 10**9) + small[84:], "200,000 rows")
    refused(small[:80] + struct.pack("<i", -1) + small[84:] + bytes(8 * 200_000), "200,000 rows")
    packed = written(pyreadstat.write_sav, {"x": [1.0]}, compress=True)
    refused(packed[:-8] + struct.pack("<i", 2**31 - 1) + packed[-4:], "unpacked")
    refused(by_pandas({"x": ["a" * 10**6] + ["b"] * 300}, version=118, convert_strl=["x"]), "longest text")


@pytest.mark.parametrize("name", ["gzip", "bzip2", "xz", "plain", "old"])
def test_r_columns(r_file, name):
    expected = {
        "dose": pd.Categorical(["low", "high", None], ["low", "unused", "high"]),
        "down": [3, 2, 1],
        "n": [1, None, 3],
        "y": [0.5, None, 2],
        "ok": [True, False, True],
        "maybe": ["TRUE", None, "FALSE"],
        "word": ["é", None, "ü"],
        "id": ["1", None, "3"],
        "day": ["2024-05-06", None, "1500-01-01"],
        "time": ["2024-05-06 09:30:00", None, "2024-01-01"],
        "z": [-1, 0, 1],
        "sex": pd.Categorical(["f", "m", None], ["m", "f"]),
    }
    assert "Skipped column “nested”" in read(r_file(name), expected)
    refused(r_file(name)[:-20], "R file cannot be read. It is damaged")


def test_an_rda_offers_its_data_frames_with_their_row_names(r_file):
    data = r_file("several")
    first = read_statistical(data, None)
    assert (first.name, first.names, table_names(data)) == ("mtcars", ("mtcars", "some"), ("mtcars", "some"))
    assert first.frame.loc["Valiant", "wt"] == 3.46
    assert "Read only the data frame “mtcars”" in first.notes[0]
    chosen = read_statistical(data, "some")
    assert (chosen.frame.index.tolist(), chosen.notes) == ([5, 60], ())
    refused(data, "no data frame called “fit”", "fit")


def test_blank_and_repeated_names_are_replaced(r_file):
    assert "“x.1”" in read(r_file("names"), {"x": [1], "x.1": [2], "V3": [3]})


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("model", "no data frame"),
        ("raw", "a kind that cannot be read"),
        ("ascii", "ascii = TRUE"),
        ("empty", "no rows"),
        ("long", "200,000 rows"),
        ("wide", "500 columns"),
        ("sequence", "values in sequences"),
        ("deferred", "pieces of text"),
    ],
)
def test_r_refusals_name_the_cause(r_file, name, reason):
    refused(r_file(name), reason)


def test_compressed_files_are_bounded():
    refused(gzip.compress(bytes(201 * 2**20), 1), "200 MB of contents when unpacked")
    refused(bz2.compress(b"x,y\n1,2\n"), "not one of R's")
    refused(b"X\n" + struct.pack(">5i", 2, 0, 0, 16, 10**9), "pieces of text")


@pytest.mark.parametrize("text", ["", "X\n2\n3\n", "A\n3\n", "$FL2,y\n" + "1,2\n" * 40, "BZh9,y\n", "RDX2\n1\n", "r\n"])
def test_text_is_not_claimed(text):
    assert not any(is_statistical(text.encode(encoding)) for encoding in ("utf-8", "utf-16", "utf-16-le"))


def test_the_libraries_load_only_when_needed():
    code = "import sys, lmassume.files.readers.statistical\n"
    code += "assert not {'rdata', 'pyreadstat', 'olefile'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
