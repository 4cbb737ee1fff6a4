"""Consequences, Lessons, Two predictors and Logistic."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from lmassume.course.lessons import Link, Prediction, lessons
from lmassume.lab import link
from lmassume.simulation import long_run
from lmassume.simulation.setup import Setup
from tests.browser.actions import choose, lab_shows, pictures, press, settled, shows


def test_consequences_from_damage_to_remedies_to_the_overview(visit):
    page = visit("/consequences")
    shows(page, "Sample 1, which")
    page.locator(".plots canvas").first.click(position={"x": 200, "y": 60})
    shows(page, re.compile(r"Sample [89]\d, which"))
    press(page, "Detection against damage")
    shows(page, "visible and harmful")
    press(page, "Remedies")
    choose(page, "Remedy", "Weighted least squares")
    shows(page, "After: Scale-Location")
    expect(page.get_by_role("row", name="Randomisation test")).to_contain_text("breaks")
    press(page, "What breaks what")
    page.get_by_role("row", name="Time series").get_by_role("link").first.click()
    expect(page.locator(".cards")).to_contain_text(
        long_run.summary(Setup("correlated", severity=1.0, setting="story")).verdicts[1].evidence
    )


@pytest.mark.parametrize("slug", lessons())
def test_a_lesson_takes_a_prediction_and_its_lab_links_open_their_setups(visit, slug):
    blocks, page = lessons()[slug].blocks(), visit(f"/lessons?lesson={slug}")
    prediction = next(block for block in blocks if isinstance(block, Prediction))
    page.locator("fieldset").first.get_by_text(prediction.options[prediction.answer - 1], exact=True).click()
    shows(page, "✓ right")
    expect(page.get_by_text(re.compile(r"\[\[|has a mistake"))).to_have_count(0)
    for each in (block for block in blocks if isinstance(block, Link) and block.address.startswith("lab?")):
        page.get_by_role("link", name=each.label).click()
        lab_shows(page, "seed")
        assert link.from_text(urlsplit(page.url).query) == link.from_text(each.address)
        page.go_back()


def test_a_lessons_figure_is_live_and_the_next_lesson_starts_at_its_top(visit):
    page = visit("/lessons")
    press(page, "Fan")
    shows(page, "but the widths differ")
    before = pictures(page)[0]
    page.get_by_role("slider").press("Home")
    assert pictures(page)[0] != before
    page.get_by_role("link", name="Next lesson").click()
    expect(page.get_by_role("heading", name="The four panels")).to_be_in_viewport()


def test_the_cloud_turns_and_the_camera_stays_put(visit):
    page = visit("/two-predictors")
    shows(page, "Drag the cloud")
    settled(page)
    start, box = pictures(page)[0], page.locator(".space canvas").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 300)
    page.mouse.down()
    page.mouse.move(box["x"] + 90, box["y"] + 330, steps=4)
    page.mouse.up()
    page.mouse.move(0, 0)
    turned = pictures(page)[0]
    assert turned != start
    choose(page, "Model", "Valid: Large noise")
    shows(page, "A low R² breaks no assumption")
    choose(page, "Model", "Valid: Plain")
    shows(page, "Every assumption holds")
    assert pictures(page)[0] == turned


def test_iris_interaction_and_collinearity(visit):
    page = visit("/two-predictors?view=iris")
    shows(page, "Flowers 135 and 115")
    press(page, "Interaction")
    press(page, "With the interaction")
    shows(page, re.compile(r"SD is (\S+) with x measured from 0, and \1 with"))
    press(page, "Collinearity")
    page.get_by_role("slider", name="Correlation").press("Home")
    shows(page, "This sample's VIF is 1.0")


def test_logistic(visit):
    page = visit("/logistic")
    press(page, "5 · The fitted line")
    shows(page, "log odds = 3.2568 − 0.5661 × length")
    press(page, "When a condition fails")
    choose(page, "Outcomes", "Clustered outcomes")
    interval = page.locator(".card", has_text="confidence interval")
    expect(interval).to_contain_text("breaks")
    page.get_by_text("Cluster-robust errors").click()
    expect(interval).to_contain_text("holds")
    page.get_by_role("slider", name="Bins").press("Home")
    expect(page.get_by_role("img", name="Empirical logits")).to_have_attribute("aria-label", re.compile(" 3 points"))


@pytest.mark.parametrize("step", ["A hundred intervals", "Why the slope survives", "What breaks what"])
def test_one_back_returns_from_a_step_to_the_lecture(visit, step):
    page = visit("/teach")
    page.get_by_role("link", name=step).click()
    expect(page).not_to_have_title("Teach · lmassume")
    settled(page)
    page.go_back()
    shows(page, "Fifty minutes")


def test_back_undoes_a_choice_of_view(visit):
    page = visit("/two-predictors")
    press(page, "Iris flowers")
    shows(page, "Flowers 135")
    page.go_back()
    shows(page, "The two outer surfaces")


def test_a_refused_remedy_leaves_the_view_in_place(visit):
    page = visit("/consequences?scenario=heteroscedastic&remedy=log-y")
    shows(page, "y is zero or less in some samples")
    shows(page, "Power: the test finds the slope in 100% of samples")
