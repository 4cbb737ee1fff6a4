"""Real touch events, through the browser's own input pipeline."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import lab_shows, settled, shows

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


class Fingers:
    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)

    def send(self, kind, *places):
        points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(places)]
        self.session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def stroke(self, start, across, down, *, hold=0, end="End"):
        self.send("Start", start)
        self.page.wait_for_timeout(hold)
        for step in range(1, 9):
            self.send("Move", (start[0] + across * step / 8, start[1] + down * step / 8))
        self.page.wait_for_timeout(150)  # At rest, so that the page is not flung.
        self.send(end)

    def pinch(self, x, y):
        self.send("Start", (x, y))
        self.send("Start", (x, y), (x + 30, y))
        for step in range(1, 6):
            self.send("Move", (x - 2 * step, y), (x + 30 + 2 * step, y))
        self.send("End")


def middle_of(canvas):
    canvas.evaluate("(canvas) => canvas.scrollIntoView({ block: 'center' })")
    box = canvas.bounding_box()
    return box["x"] + box["width"] * 0.57, box["y"] + box["height"] * 0.43


@pytest.fixture
def lab(visit):
    """A phone's Lab, its fingers, and a place where the data are dense."""
    page = visit("/?scenario=valid&kind=plain&severity=0.6&n=250&seed=1", **PHONE)
    settled(page)
    return page, Fingers(page), middle_of(page.locator(".lab-panels canvas").first)


def is_unedited(page):
    lab_shows(page, "seed=1$")
    assert page.url.endswith("seed=1")


def test_a_scroll_that_starts_on_the_data_only_scrolls(lab):
    page, fingers, place = lab
    before = page.get_by_test_id("stMain").evaluate("(main) => main.scrollTop")
    fingers.stroke(place, 3, -120)
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollTop") > before + 60
    is_unedited(page)


def test_a_swipe_or_a_pinch_changes_nothing(lab):
    page, fingers, place = lab
    fingers.stroke(place, -90, 0)
    page.touchscreen.tap(*place)
    fingers.pinch(*place)
    is_unedited(page)


@pytest.mark.parametrize("hold", [0, 500], ids=["after a tap", "after a hold"])
def test_a_point_is_dragged_the_whole_way_down(lab, hold):
    page, fingers, place = lab
    if not hold:
        page.touchscreen.tap(*place)
    fingers.stroke(place, 0, 75, hold=hold)
    lab_shows(page, "move=")
    x, y = map(float, page.url.partition("move=")[2].split(":")[1:])
    assert y < 2 * x - 35


def test_a_cancelled_drag_puts_the_point_back(lab):
    page, fingers, place = lab
    page.touchscreen.tap(*place)
    fingers.stroke(place, 0, 75, end="Cancel")
    is_unedited(page)
    page.touchscreen.tap(*place)
    lab_shows(page, "omit=")


def test_only_a_tap_answers_a_line_up(visit):
    page = visit("/practice?view=line-up", **PHONE)
    shows(page, "None stands out")
    settled(page)
    fingers, plot = Fingers(page), page.locator(".choices canvas").nth(4)
    fingers.stroke(middle_of(plot), 60, 0)
    fingers.stroke(middle_of(plot), 0, -60)
    fingers.pinch(*middle_of(plot))
    page.mouse.click(*middle_of(plot), button="right")
    assert page.evaluate("localStorage['lmassume.answers']") is None
    page.touchscreen.tap(*middle_of(plot))
    expect(page.locator(".card")).to_have_count(1)


def test_a_scroll_that_starts_on_the_slider_leaves_it_and_a_stroke_along_it_counts(visit):
    page = visit("/?scenario=heteroscedastic", **PHONE)
    lab_shows(page, "severity=0.6&")
    slider, fingers = page.get_by_label("Severity"), Fingers(page)
    box = slider.bounding_box()
    fingers.stroke((box["x"] + 0.9 * box["width"], box["y"] + box["height"] / 2), 0, -100)
    expect(slider).to_have_value("0.6")
    lab_shows(page, "severity=0.6&")
    box = slider.bounding_box()
    fingers.stroke((box["x"] + 0.6 * box["width"], box["y"] + box["height"] / 2), box["width"] / 2, 0)
    lab_shows(page, "severity=1&")
