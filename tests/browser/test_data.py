import io

import pandas as pd
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.actions import choose, download, press, settled, shows, upload
from tests.support import R, r_table, run_r


def type_formula(page, formula):
    settled(page)
    page.get_by_role("textbox", name="Formula").fill(formula)
    page.keyboard.press("Enter")


def test_it_opens_on_diamonds_and_repairs_them_in_one_click(visit):
    page = visit("/data")
    expect(page.locator(".card", has_text="The variance")).to_contain_text("needs attention")
    press(page, "Take logs of both")
    expect(page.get_by_role("textbox", name="Formula")).to_have_value("log(price) ~ log(carat)")
    expect(page.get_by_role("img", name="Data and fit: log(price)")).to_be_visible()


def test_every_view(visit):
    page = visit("/data?example=iris")
    press(page, "Pin this model")
    shows(page, "Pinned: Petal.Length")
    press(page, "Add the species")
    shows(page, "Now: Petal.Length ~ Petal.Width + Sepal.Length + Species")
    views = {
        "Coefficients and tests": "R: shapiro.test(resid(m)).",
        "More plots": "Residuals by Species",
        "Collinearity": "Generalised VIF",
        "Every row": "Download this table",
        "Is my plot bad?": "None stands out",
    }
    for view, text in views.items():
        press(page, view)
        shows(page, text)
    press(page, "None stands out")
    shows(page, "Yours was number")


def test_the_pickers_and_the_formula_stay_in_step(visit):
    page = visit("/data?example=mtcars")
    shows(page, "Binned residuals")
    choose(page, "Response", "mpg")
    expect(page.get_by_role("textbox", name="Formula")).to_have_value("mpg ~ wt")
    type_formula(page, "mpg ~ wt + log(hp)")
    shows(page, "Predictors: wt, hp")
    type_formula(page, "mpg ~ wtt")
    shows(page, "Did you mean wt?")


def test_a_continental_windows_file_to_a_report_that_r_repeats(visit, tmp_path):
    table = r_table()[["x", "z", "g", "y"]].rename(columns={"x": "Größe", "g": "<i>Fläche</i>"})
    page = visit("/data?source=upload")
    upload(page, "bäume.csv", table.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n").encode("cp1252"))
    shows(page, "60 rows. Separator: semicolon; decimal comma")
    type_formula(page, "y ~ Größe + z + `<i>Fläche</i>`")
    press(page, "More plots")
    shows(page, "Residuals by <i>Fläche</i>")
    press(page, "Report and code")
    (tmp_path / "report.html").write_bytes(download(page, "Download the report"))

    report = visit((tmp_path / "report.html").as_uri())
    expect(report.locator(".js-plotly-plot")).to_contain_text("Residuals by <i>Fläche</i>")
    with report.expect_download() as started:
        report.locator("#data").click()
    started.value.save_as(tmp_path / started.value.suggested_filename)
    cells = report.locator("table").first.locator("td:nth-child(2)").all_inner_texts()
    reported = [float(cell.replace("−", "-")) for cell in cells]
    assert_allclose(run_r(report.locator("#r-code").inner_text(), tmp_path)["estimate"], reported, rtol=1e-3)
    assert_allclose(reported, [row[0] for row in R["linear"][3]["tidy"]], rtol=1e-3)


def test_a_workbook_with_a_sheet_picker(visit):
    with pd.ExcelWriter(workbook := io.BytesIO()) as writer:
        r_table("short").to_excel(writer, sheet_name="Pilot", index=False)
        r_table("long").to_excel(writer, sheet_name="Main", index=False)
    page = visit("/data?source=upload")
    upload(page, "study.xlsx", workbook.getvalue())
    choose(page, "Sheet", "Main")
    shows(page, "130 rows. Sheet “Main”")


def test_pasted_cells_and_a_clear_refusal(visit):
    page = visit("/data?source=paste")
    page.get_by_role("textbox").fill("x\ty\n1\t2\n2\t?\n3\t7\n4\t8\n5\t12\n")
    page.keyboard.press("Control+Enter")
    shows(page, "“?”")
