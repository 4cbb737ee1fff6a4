import io

import pandas as pd
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.actions import choose, download, menu, press, settled, shows, upload
from tests.support import R, r_table, run_r


def type_formula(page, formula):
    settled(page)
    page.get_by_role("textbox", name="Formula").fill(formula)
    page.keyboard.press("Enter")


def test_the_main_finding_and_its_button_are_in_view_with_the_plots_and_it_shows_before_and_after(visit):
    page = visit("/data", viewport={"width": 1366, "height": 768})
    step = page.locator("button.primary", has_text="Take logs of both").first
    for part in (page.locator(".card", has_text="main finding"), step, page.locator(".plots canvas").last):
        expect(part).to_be_in_viewport(ratio=1)
    step.click()
    for text in ("Pinned: price ~ carat", "Now: log(price) ~ log(carat)", "main finding", "Nothing clearly wrong"):
        shows(page, text)
    page.go_back()
    expect(page.get_by_role("textbox", name="Formula")).to_have_value("price ~ carat")


def test_an_uploads_rows_go_by_their_names_or_their_lines(visit):
    table = r_table()[["x", "y"]].assign(y=lambda d: d.x + d.index % 3 + 40 * (d.index == 5))
    page = visit("/data?source=upload", viewport={"width": 1366, "height": 768})
    upload(page, "lines.csv", b"A title\n\n" + table.to_csv(index=False).encode())
    expect(page.get_by_role("button", name="Compare the fit without row 9")).to_be_in_viewport(ratio=1)
    upload(page, "names.csv", table.set_axis([f"<b>{at}, Ω" for at in range(60)]).to_csv().encode())
    expect(page.get_by_role("img", name="row <b>5, Ω at").first).to_be_visible()
    press(page, "Compare the fit without row <b>5, Ω")
    shows(page, "Now: y ~ x; without row <b>5, Ω")


def test_a_step_shows_before_and_after_even_when_the_last_files_model_no_longer_applies(visit):
    page = visit("/data?source=upload")
    upload(page, "first.csv", r_table()[["z", "w"]].to_csv(index=False).encode())
    type_formula(page, "w ~ I(z^2)")
    upload(page, "second.csv", r_table()[["x", "sold"]].assign(sold=lambda d: d.sold + 1).to_csv(index=False).encode())
    press(page, "Fit a logistic model")
    shows(page, "Pinned: sold ~ x")


def test_a_yes_or_no_coded_1_and_2_is_one_click_from_a_logistic_model(visit):
    page = visit("/data?source=upload")
    upload(page, "sold.csv", r_table()[["x", "sold"]].assign(sold=lambda d: d.sold + 1).to_csv(index=False).encode())
    press(page, "Fit a logistic model")
    shows(page, "Now: factor(sold) ~ x; logistic")


def test_a_code_for_missing_takes_one_click_and_a_pasted_call_fits(visit):
    page, table = visit("/data?source=upload"), r_table()[["x", "sold"]]
    upload(page, "coded.csv", table.assign(x=table.x.mask(table.index == 4, -999)).to_csv(index=False).encode())
    press(page, "Treat -999 in x as missing")
    shows(page, "Dropped 1 of 60 rows for a missing value in x: row 6")
    type_formula(page, "m <- glm(sold ~ I(x > 20), data = d, family = binomial)")
    shows(page, "Binned residuals")


def test_every_view(visit):
    page = visit("/data?example=iris&view=compare")
    press(page, "Pin this model")
    shows(page, "Pinned: Petal.Length")
    press(page, "Add the species")
    shows(page, "Now: Petal.Length ~ Petal.Width + Sepal.Length + Species")
    views = {
        "Does it matter?": "It cannot see confounding",
        "Tables": "R: shapiro.test(resid(m)).",
        "Collinearity": "Generalised VIF",
        "Every row": "Download this table",
        "More plots": "Residuals by Species",
        "Partial residuals": "Partial residuals: Species",
        "Added variables": "Added variable: Speciesvirginica",
        "DFBETAS": "DFBETAS: Petal.Width",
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
    type_formula(page, "mpg ~ wtt + hp")
    shows(page, "Did you mean wt?")
    shows(page, "Predictors: hp")
    expect(menu(page, "Response")).to_have_value("mpg")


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
    cells = report.locator("h2:has-text('Coefficients') + div").locator("td:nth-child(2)").all_inner_texts()
    reported = [float(cell.replace("−", "-")) for cell in cells]
    assert_allclose(run_r(report.locator("#r-code").inner_text(), tmp_path)["estimate"], reported, rtol=1e-3)
    assert_allclose(reported, [row[0] for row in R["linear"][3]["tidy"]], rtol=1e-3)


def test_a_workbook_with_a_sheet_picker(visit):
    with pd.ExcelWriter(workbook := io.BytesIO()) as writer:
        r_table("short").to_excel(writer, sheet_name="Pilot", index=False)
        r_table("long").to_excel(writer, sheet_name="Main", index=False)
    page = visit("/data?source=upload")
    upload(page, "study.xlsx", workbook.getvalue())
    page.get_by_text("How the table was read").click()
    choose(page, "Sheet", "Main")
    shows(page, "130 rows. Sheet “Main”")


def test_pasted_cells_and_a_clear_refusal(visit):
    page = visit("/data?source=paste")
    page.get_by_role("textbox").fill("x\ty\n1\t2\n2\t?\n3\t7\n4\t8\n5\t12\n")
    page.keyboard.press("Control+Enter")
    shows(page, "“?”")
