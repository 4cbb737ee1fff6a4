"""A student's model outlives everything but the tab."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.actions import choose, download, go_to, lab_shows, menu, press, settled, shows, upload
from tests.support import r_table

TABLE = r_table()[["x", "dose", "g", "site", "sold", "y"]]


def workbook(**sheets):
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


BOOK = workbook(Females=TABLE.sort_values("y"), Males=TABLE)


def formula(page):
    return page.get_by_role("textbox", name="Formula")


def in_menu(page, summary, act):
    page.get_by_text(summary).first.click()
    act()
    page.keyboard.press("Escape")
    settled(page)


@pytest.fixture
def page(visit):
    page = visit("/data?source=upload&view=compare")
    upload(page, "study.xlsx", BOOK)
    page.get_by_text("How the table was read").click()
    choose(page, "Sheet", "Males")
    shows(page, "Sheet “Males”")
    in_menu(page, "Read as text", lambda: page.get_by_label("dose").first.check())
    formula(page).fill("sold ~ x")
    press(page, "Pin this model")
    formula(page).fill("sold ~ x + dose")
    choose(page, "Kind of model", "Linear")
    choose(page, "Remedy", "Cluster-robust errors")
    choose(page, "Groups", "site")
    in_menu(
        page,
        "Weights and rows",
        lambda: (page.get_by_label("Refit without").fill("3, 7"), page.keyboard.press("Enter")),
    )
    return page


def is_whole(page):
    shows(page, "Pinned: sold ~ x")
    shows(page, "Now: sold ~ x + dose; Cluster-robust errors by site; without rows 3, 7")
    for text in ("Sheet “Males”", "dose16", "Residual SD"):
        shows(page, text)
    expect(menu(page, "Groups")).to_have_value("site")


def test_it_survives_a_visit_elsewhere_the_examples_a_correction_and_a_reload(page):
    is_whole(page)
    go_to(page, "Lab")
    lab_shows(page, "seed")
    page.go_back()
    is_whole(page)
    press(page, "Examples")
    expect(formula(page)).to_have_value("price ~ carat")
    press(page, "Upload a file")
    is_whole(page)
    upload(page, "corrected.xlsx", workbook(Females=TABLE, Males=TABLE.assign(y=TABLE.y.mask(TABLE.index == 0, 1))))
    shows(page, "Using corrected.xlsx")
    is_whole(page)
    page.reload()
    shows(page, "Add corrected.xlsx again")
    upload(page, "study.xlsx", BOOK)
    is_whole(page)
    page.go_back()
    page.go_back()
    page.go_back()
    shows(page, "Now: sold ~ x + dose; Cluster-robust errors")
    expect(page.get_by_text("without rows")).to_have_count(0)


def test_what_no_longer_applies_is_dropped_with_a_note(page):
    choose(page, "Sheet", "Females")
    shows(page, "Rows 3, 7 were left out of a table with other rows")
    choose(page, "Remedy", "Add the missing predictor")
    expect(menu(page, "Predictor to add")).to_have_value("")
    upload(page, "other.csv", b"a,b\n1,2\n2,5\n3,5\n4,9\n")
    for note in ("does not fit this table's columns", "were for another file", "The pinned model cannot be fitted"):
        shows(page, note)
    press(page, "Dismiss")
    expect(page.get_by_text("so it was dropped").filter(has_not_text="pinned")).to_have_count(0)
    expect(formula(page)).to_have_value("b ~ a")


def test_left_out_rows_outlive_new_rows_below_but_not_a_move(page):
    is_whole(page)
    upload(page, "study.xlsx", workbook(Females=TABLE, Males=pd.concat([TABLE, TABLE.head(3)])))
    shows(page, "63 rows")
    is_whole(page)
    upload(page, "study.xlsx", workbook(Females=TABLE, Males=TABLE.iloc[[0, 1, 2, 3, 4, 6, 5, *range(7, 60)]]))
    shows(page, "Rows 3, 7 were left out of a table with other rows")


def test_an_edited_paste_keeps_the_model_and_a_typed_formula_goes_with_the_click(visit):
    page, cells = visit("/data?source=paste&view=report"), TABLE.to_csv(sep="\t", index=False)
    for text in (cells, cells.replace("low", "Low", 1)):
        page.get_by_role("textbox", name="Copy cells").fill(text)
        page.keyboard.press("Control+Enter")
        if text == cells:
            formula(page).fill("log(y) ~ x")
            assert b"<code>log(y) ~ x</code>" in download(page, "Download the report")
    shows(page, "kept as different groups")
    expect(formula(page)).to_have_value("log(y) ~ x")


def test_a_paste_past_the_limit_is_refused_by_name(visit):
    page = visit("/data?source=paste")
    page.get_by_role("textbox", name="Copy cells").fill(f"{'1234 ' * 20_000}\n" * 21)
    page.keyboard.press("Control+Enter")
    shows(page, "A paste can have at most 2,000,000 characters")
