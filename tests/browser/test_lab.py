import io

import pandas as pd
import pytest
from playwright.sync_api import expect

import lmassume
from benchmarks.machine import serve_app
from lmassume.simulation import long_run
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.simulation.setup import Setup
from lmassume.wording import figure
from tests.browser.actions import download, lab_shows, pictures, press, shows

FAN = "/?scenario=heteroscedastic&kind=fan&severity=0.6&n=250&seed=7"


def assert_describes(page, setup):
    """The fitted line and the three verdicts on the page are those of this setup."""
    expect(page.locator(".explanation")).to_contain_text(f" {figure(abs(setup.fit().solution.coefficients[1]), 4)} ")
    expect(page.locator(".verdicts p")).to_have_text([each.evidence for each in long_run.summary(setup).verdicts])


def point_at_a_row(page):
    """Sweeps across the data plot until a point is under the pointer."""
    box = page.locator(".lab-panels canvas").first.bounding_box()
    for step in range(30, 90):
        place = box["x"] + box["width"] * step / 100, box["y"] + box["height"] * 0.4
        page.mouse.move(*place)
        if row := page.locator(".lab-panels").get_attribute("data-marked"):
            return row, place
    raise AssertionError("No point was found")


def test_a_deep_link_to_a_cold_server(visit):
    with serve_app() as server:
        page = visit(server.url + FAN)
        lab_shows(page, "kind=fan.*seed=7")
        assert_describes(page, Setup("heteroscedastic", seed=7))
        expect(page).to_have_title("Lab · lmassume")
        expect(page.get_by_role("link", name="Real data")).to_be_visible()


def test_each_scenario_fits_the_projector(visit):
    page = visit("/")
    for scenario in (scenario for scenario in SCENARIOS.values() if scenario.in_lab):
        press(page, scenario.label)
        for kind in scenario.kinds.values():
            page.get_by_label("Kind").select_option(kind.slug)
            lab_shows(page, f"scenario={scenario.slug}&kind={kind.slug}&")
            assert_describes(page, Setup(scenario.slug, kind.slug, setting="story"))
            shows(page, kind.story.story)
            for part in (".lab-panels", ".verdicts"):
                expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_slider_moves_plots_words_and_link_by_keyboard(visit):
    page = visit(FAN)
    lab_shows(page, "severity=0.6")
    before = pictures(page)
    page.get_by_label("Severity").press("End")
    lab_shows(page, "severity=1&")
    assert_describes(page, Setup("heteroscedastic", severity=1.0, seed=7))
    assert all(old != new for old, new in zip(before, pictures(page), strict=True))
    assert "severity=1&" in page.url


def test_rapid_clicks_stay_in_step_and_back_works(visit):
    page = visit(FAN)
    lab_shows(page, "seed=7")
    page.get_by_role("button", name="New sample").click(click_count=12)
    lab_shows(page, "seed=19")
    assert_describes(page, Setup("heteroscedastic", seed=19))
    press(page, "New sample")
    lab_shows(page, "seed=20")
    assert page.url.endswith("seed=20")
    page.go_back()
    lab_shows(page, "seed=19")
    assert_describes(page, Setup("heteroscedastic", seed=19))


def test_dragging_a_point_and_leaving_it_out(visit):
    page = visit("/?n=30")
    lab_shows(page, "n=30")
    before = pictures(page)
    row, (x, y) = point_at_a_row(page)
    assert all(old != new for old, new in zip(before[:3], pictures(page), strict=False))
    page.mouse.down()
    page.mouse.move(x + 40, y + 90, steps=6)
    page.mouse.up()
    lab_shows(page, f"move={row}:")
    shows(page, "You have edited this sample (1 moved)")
    page.mouse.click(x + 40, y + 90)
    lab_shows(page, f"omit={row}")
    assert_describes(page, Setup(n=30, omit=(int(row),)))
    press(page, "Undo edits")
    lab_shows(page, "seed=1$")


def test_a_bad_link_falls_back_with_a_note(visit):
    page = visit("/?scenario=nonlinear&n=<b>3</b>")
    shows(page, "The link's n was ignored: n must be a whole number from 10 to 2,000; got “<b>3</b>”")
    lab_shows(page, "scenario=nonlinear.*n=250")


def test_a_remedy_or_its_refusal(visit):
    page = visit(FAN)
    page.get_by_label("Remedy", exact=True).select_option("wls")
    lab_shows(page, "remedy=wls")
    assert_describes(page, Setup("heteroscedastic", seed=7, remedy="wls"))
    remedy = page.get_by_label("Remedy", exact=True)
    expect(remedy.locator("option")).to_have_count(5)
    remedy.select_option(label="More remedies…")
    expect(remedy.locator("[value=log-y]")).to_be_disabled()
    expect(remedy.locator("[value=log-y]")).to_contain_text("y is zero or less")
    page = visit(f"{FAN}&remedy=cluster")
    shows(page, "these data name no groups. The plain fit is shown.")


def test_the_downloads_are_of_the_sample_on_show(visit):
    page = visit(FAN)
    lab_shows(page, "seed=7")
    press(page, "New sample")
    page.get_by_text("More", exact=True).click()
    assert download(page, "Save plots as an image").startswith(b"\x89PNG")
    press(page, "CSV and code")
    shows(page, "sample-8.csv")
    table = pd.read_csv(io.BytesIO(download(page, "Download the sample as CSV")))
    pd.testing.assert_frame_equal(table[["x", "y"]], lmassume.simulate("heteroscedastic", seed=8), check_like=True)


def test_the_setup_carries_to_consequences_and_back(visit):
    page = visit(FAN)
    press(page, "Correlated errors")
    lab_shows(page, "kind=ar1")
    page.get_by_role("link", name="Consequences").first.click()
    shows(page, long_run.summary(Setup("correlated")).verdicts[1].evidence)
    page.get_by_role("link", name="Lab", exact=True).click()
    lab_shows(page, "kind=ar1.*seed=7")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_phone_the_plots_stack(visit, scheme):
    page = visit(FAN, viewport={"width": 390, "height": 800}, color_scheme=scheme)
    lab_shows(page, "seed=7")
    boxes = [canvas.bounding_box() for canvas in page.locator(".lab-panels canvas").all()]
    assert len({box["x"] for box in boxes}) == 1
    assert all(300 < box["width"] < 390 for box in boxes)
    expect(page.get_by_role("img", name="Normal Q-Q: Standardised residual against")).to_be_attached()


def test_my_own_example_is_checked_kept_as_text_and_carried_everywhere(visit):
    page, name = visit("/"), "<i>Rain</i> *a* (mm)"
    page.get_by_text("My own…").click()
    for label, value in {"Name of x": name, "Slope": "-3", "Lowest x": "500", "Highest x": "100"}.items():
        page.locator(".own").get_by_label(label).fill(value)
    press(page, "Show my example")
    shows(page, "highest x must be clearly above the lowest")
    page.get_by_label("Highest x").fill("510")
    press(page, "Show my example")
    press(page, "Nonlinear")
    lab_shows(page, "quadratic.*slope=-3&xmin=500&xmax=510")
    expect(page.get_by_role("img", name=f"Exam mark (points) against {name}")).to_be_visible()
    page.get_by_role("link", name="Consequences").first.click()
    expect(page.locator(".cards")).to_contain_text("at <i>Rain</i> *a* = 5")


def test_the_classic_example_and_a_slope_of_zero_are_one_click_away(visit):
    page = visit("/")
    page.get_by_label("Slope of zero").check()
    press(page, "Correlated errors")
    shows(page, "finds an effect that is not there")
    press(page, "Classic")
    page.get_by_label("Slope of zero").uncheck()
    lab_shows(page, "kind=ar1.*seed=1$")
