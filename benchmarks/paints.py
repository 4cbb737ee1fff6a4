"""Input-to-paint times of any web app, measured from outside in Chromium.

A click that leaves the plots' content unchanged is an error, not a fast result.
"""

import json
import random
import time
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

PROBE = (Path(__file__).parent / "probe.js").read_text(encoding="utf-8")


def watched_page(browser: Browser, selector: str) -> Page:
    """A blank page, with an empty cache, that records paints inside `selector`."""
    page = browser.new_page(viewport={"width": 1280, "height": 1150})
    page.add_init_script(f"{PROBE}; watchPaints({json.dumps(selector)})")
    return page


def last_paint(page: Page, quiet_ms: int = 400) -> float:
    """Waits for new content to stay still, and returns the page's time of its last paint, in ms."""
    page.wait_for_function("quiet => paintProbe.settled(quiet)", arg=quiet_ms, polling=50)
    return float(page.evaluate("Math.max(...paintProbe.paints)"))


def time_load(page: Page, address: str) -> float:
    page.goto(address)
    return last_paint(page, 1000)


def time_click(page: Page, target: Locator) -> float:
    """From the release of the mouse button."""
    target.hover()
    page.evaluate("paintProbe.reset()")
    page.wait_for_timeout(random.uniform(20, 40))  # Avoid locking on to the frame clock.
    page.mouse.down()
    page.wait_for_timeout(random.uniform(50, 70))
    page.mouse.up()
    return last_paint(page) - float(page.evaluate("paintProbe.input.pointerup"))


def drag_rate(page: Page, slider: Locator, seconds: float = 3.0) -> float:
    """Repaints a second while the slider is dragged to and fro."""
    box = slider.bounding_box()
    assert box

    def move(step: int) -> None:
        share = (1 + abs((step + 9) % 36 - 18)) / 20
        page.mouse.move(box["x"] + 8 + (box["width"] - 16) * share, box["y"] + box["height"] / 2)

    move(0)
    page.mouse.down()
    page.evaluate("paintProbe.reset()")
    first, start, step = page.evaluate("performance.now()"), time.monotonic(), 0
    while time.monotonic() - start < seconds:
        move(step := step + 1)
        time.sleep(max(0.0, start + step / 62 - time.monotonic()))
    last = page.evaluate("performance.now()")
    page.wait_for_timeout(300)
    page.mouse.up()
    return float(1000 * len({at for at in page.evaluate("paintProbe.paints") if first <= at <= last}) / (last - first))
