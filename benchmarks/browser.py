"""The Lab beside its peers, and every page's load and main control, in Chromium."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from statistics import median

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.machine import Server, launch_chromium, serve_app, serve_plain_streamlit, serve_shiny
from benchmarks.paints import drag_rate, last_paint, time_click, time_load, watched_page

Row = dict[str, object]
# What the peers show.
FAN = "scenario=heteroscedastic&kind=fan&n=250"
APPS: dict[str, tuple[Callable[[], AbstractContextManager[Server]], str, str, str]] = {
    "lmassume": (serve_app, f"/?{FAN}", ".lab-panels", "input[aria-label=Severity]"),
    "Shiny": (serve_shiny, "/", "#plots", ".irs-line"),
    "Plain Streamlit": (serve_plain_streamlit, "/", ".stPlotlyChart", "[data-testid=stSlider]"),
}


def _button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name).first


def wait_until_shown(page: Page) -> None:
    """Until the server has finished with the latest state that the browser sent."""
    page.wait_for_function("document.documentElement.dataset.busy === 'false'", timeout=60_000)


def _clicks(page: Page, count: int) -> float:
    return median([time_click(page, _button(page, "New sample")) for _ in range(count + 3)][3:])


def _drags(page: Page, slider: Locator) -> float:
    return median(drag_rate(page, slider) for _ in range(3))


def _beside_peers(browser: Browser, name: str) -> Row:
    serve, path, area, slider = APPS[name]
    page, started = watched_page(browser, area), time.time()
    with serve() as server:
        cold = time_load(page, server.url + path) + page.evaluate("performance.timeOrigin") - 1000 * started
        page.wait_for_timeout(4000)
        return {
            "App": name,
            "Cold start, ms": cold,
            "Warm load, ms": median(time_load(page, server.url + path) for _ in range(7)),
            "Click to paint, ms": _clicks(page, 30),
            "Repaints a second, dragging": _drags(page, page.locator(slider)),
        }


_UNTIL_JUDGED = """(slider) => new Promise((done) => {
  const start = performance.now();
  slider.stepDown();
  slider.dispatchEvent(new Event("change"));
  const isPending = () => document.querySelector(".lab [data-word=pending], .lab[aria-busy=true]");
  if (!isPending()) throw new Error("The new severity asked for no verdict.");
  const poll = () => isPending() ? requestAnimationFrame(poll) : done(performance.now() - start);
  poll();
})"""


def lab() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        yield from (_beside_peers(browser, name) for name in APPS)
        with serve_app() as server:
            page = watched_page(browser, ".lab-panels")
            for query in (
                "heteroscedastic",
                "leverage",
                "nonlinear&kind=growth",
                "correlated&n=10",
                "non-normal&n=2000",
            ):
                time_load(page, f"{server.url}/?scenario={query}")
                slider = page.get_by_label("Severity")
                yield {
                    "Lab link": f"`{query}`",
                    "Uncached verdict, ms": median(slider.evaluate(_UNTIL_JUDGED) for _ in range(7)),
                    "Click to paint, ms": _clicks(page, 10),
                    "Repaints a second, dragging": _drags(page, slider),
                }


# A page, and the buttons to time in turn. A name after ">" is pressed first, untimed.
_PAGES = {
    "consequences": ["Another hundred"],
    "lessons": ["New sample"],
    "lessons?lesson=variance": ["Bulge", "Fan + HC3", "Fan + Weighted", "Fan"],
    "two-predictors": ["New sample"],
    "two-predictors?view=interaction": ["New sample"],
    "two-predictors?view=collinearity": ["New sample"],
    "logistic": ["2 · ", "3 · ", "4 · ", "5 · "],
    "logistic?view=simulated": ["New sample"],
    "practice": ["Next question>Curved mean"],
    "practice?view=line-up": ["Next question>None stands out"],
    "data": ["Take logs of both", "Back to the first model"],
}


def _time_control(page: Page, control: str) -> float:
    name, _, first = control.partition(">")
    if first:
        _button(page, first).click()
        wait_until_shown(page)
        page.wait_for_timeout(700)
    return time_click(page, _button(page, name))


def _time_new_severity(page: Page) -> float:
    """To the last figure, for a setup that nobody has simulated."""
    page.get_by_role("slider", name="Severity").focus()
    start = page.evaluate("paintProbe.reset(), performance.now()")
    page.keyboard.press("ArrowLeft")
    wait_until_shown(page)
    return last_paint(page) - float(start)


def pages() -> Iterator[Row]:
    with sync_playwright() as playwright, serve_app() as server:
        page = watched_page(launch_chromium(playwright), ".plots")
        time_load(page, server.url)
        page.wait_for_timeout(4000)
        for path, controls in _PAGES.items():
            loads = [time_load(page, f"{server.url}/{path}") for _ in range(4)]
            row: Row = {"Page": f"`{path}`", "First load, ms": loads[0], "Warm load, ms": median(loads[1:])}
            if path == "consequences":
                yield row | {
                    "Control": "Severity, uncached",
                    "To paint, ms": median(_time_new_severity(page) for _ in range(8)),
                }
            times = [_time_control(page, controls[turn % len(controls)]) for turn in range(8)]
            yield row | {"Control": controls[0].partition(">")[0].strip(" ·"), "To paint, ms": median(times)}
