import io
import zipfile

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lmassume
from lmassume.course.homework import class_list, homework
from lmassume.course.mysteries import LEVELS, NAMEABLE
from lmassume.lab import link

NAMES = [f"Student {number}" for number in range(40)]


def make(names=NAMES, key="a long private key"):
    return homework(names, [*NAMEABLE, "hidden"], LEVELS[1], key, "https://example.edu/stats/")


def opened(made):
    files = zipfile.ZipFile(io.BytesIO(made.students))
    return {name: files.read(name) for name in files.namelist()}, pd.read_csv(io.BytesIO(made.answer_key))


def test_refitting_each_file_gives_the_keys_numbers_and_so_does_its_link():
    files, key = opened(make())
    assert key["scenario"].nunique() == 7
    for _, row in key.iterrows():
        model = lmassume.fit("y ~ x", lmassume.read_table(io.BytesIO(files[row["file"]])))
        table, setup = lmassume.tidy(model), link.from_text(row["link"])[0]
        found = [*table["estimate"], table["std.error"][1], lmassume.glance(model)["sigma"].item()]
        assert_allclose(found, row[["intercept", "slope", "slope.se", "sigma"]].tolist(), rtol=1e-5)
        assert_allclose(setup.fit().solution.coefficients, table["estimate"], atol=1e-4)
        assert setup.kind == row["kind"]


def test_the_files_are_alike_in_all_but_their_numbers():
    files = opened(make())[0]
    tables = [pd.read_csv(io.BytesIO(content)) for content in files.values()]
    assert len(set(files.values())) == len(NAMES)
    for table in tables:
        assert list(table) == ["order", "batch", "x", "y"]
        assert table[["order", "batch"]].equals(tables[0][["order", "batch"]])
        assert table["x"].is_monotonic_increasing


def test_the_key_and_the_name_alone_decide_a_sample():
    links = opened(make())[1]["link"]
    assert make() == make()
    assert opened(make(NAMES[:4:-1]))[1]["link"].tolist() == links[:4:-1].tolist()
    assert not set(links) & set(opened(make(key="another private key"))[1]["link"])


def test_a_private_key_keeps_giving_the_same_homework():
    expected = "https://example.edu/stats/?scenario=correlated&kind=classes&severity=0.6&n=200&seed=3425967935468751"
    assert opened(make(NAMES[:1]))[1]["link"].item() == expected


def test_names_stay_text():
    files, key = opened(make(class_list("../../up\n=1+1\nCON\n学生 一\n???\n!!!\nSurname,\tGiven")))
    expected = ["0001-up", "0002-1-1", "0003-CON", "0004-学生-一", "0005", "0006", "0007-Surname-Given"]
    assert list(files) == [f"{name}.csv" for name in expected]
    assert key["student"][1] == "'=1+1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n \n", "Paste"),
        ("Élève 1\n e\u0301lève  1", "twice"),
        ("\n".join(map(str, range(1001))), "1,000"),
        ("x" * 201, "200"),
    ],
    ids=["empty", "duplicate", "too many", "too long"],
)
def test_a_bad_list_gets_a_clear_message(text, message):
    with pytest.raises(lmassume.InputError, match=message):
        class_list(text)


def test_a_guessable_key_is_refused():
    with pytest.raises(lmassume.InputError, match="at least 12"):
        make(key="stats101")


def test_a_later_kind_is_a_choice_of_its_own():
    files, key = opened(homework(NAMES[:8], ["random-walks", "counts"], LEVELS[0], "a long private key", ""))
    assert set(key["kind"]) == {"random-walks", "counts"}
    walk = key.set_index("kind").loc["random-walks"].iloc[0]
    assert_allclose(
        pd.read_csv(io.BytesIO(files[walk["file"]])).x, link.from_text(walk["link"])[0].sample()["x"], atol=1e-4
    )
