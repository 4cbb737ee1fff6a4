"""A class on one machine. Latency runs from when a click was due, so a slow server cannot hide by slowing students."""

import asyncio
import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import FAN, wait_until_shown
from benchmarks.machine import Server, launch_chromium, serve_app, serve_class, serve_shiny
from benchmarks.students import LabTab, PageTab, ShinyTab, Tab

Row = dict[str, object]
INTERVAL, PATIENCE = 5, 30


async def _class(
    tabs: Sequence[Callable[[], Tab]], seconds: float, arriving: float, meanwhile: Callable[[], Any] = lambda: None
) -> dict[str, Any]:
    """All arrive within `arriving` seconds, and then click at random times. Returns times in ms, and errors."""
    students, joins, clicks = [make() for make in tabs], [], []

    async def timed(due: float, action: Callable[[], Any], times: list[float]) -> None:
        await asyncio.sleep(due - time.monotonic())
        await asyncio.wait_for(action(), PATIENCE + due - time.monotonic())
        times.append(1000 * (time.monotonic() - due))

    async def work(student: Tab, dice: random.Random) -> None:
        due = start
        while (due := due + dice.expovariate(1 / INTERVAL)) < start + seconds:
            await timed(due, student.click, clicks)

    start = time.monotonic()
    arrivals = (timed(start + arriving * at / len(tabs), each.join, joins) for at, each in enumerate(students))
    outcomes = await asyncio.gather(*arrivals, return_exceptions=True)
    start, beside = time.monotonic(), asyncio.create_task(asyncio.to_thread(meanwhile))
    outcomes += await asyncio.gather(
        *(work(each, random.Random(at)) for at, each in enumerate(students)), return_exceptions=True
    )
    found = {
        "joins": joins,
        "clicks": clicks,
        "errors": [repr(each) for each in outcomes if each],
        "beside": await beside,
    }
    await asyncio.gather(*(each.web.close() for each in students))
    return found


def _run(*arguments: Any) -> dict[str, Any]:
    with ThreadPoolExecutor(1) as thread:  # Playwright may own this thread's event loop.
        return thread.submit(asyncio.run, _class(*arguments)).result()


def _p95(times: Sequence[float]) -> float:
    return float(np.percentile(times, 95))


def _capacity(
    name: str, serve: Callable[[], AbstractContextManager[Server]], tab: Callable[[str], Tab], sizes: Sequence[int]
) -> Row:
    """The last size before the first that fails."""
    best: Row = {"One process": name, "Students": 0, "p95, ms": "–", "Fails at": "not reached"}
    for size in sizes:
        with serve() as server:
            _run([partial(tab, server.url)], 5, 0)
            found = _run([partial(tab, server.url)] * size, 30, 15)
        if found["errors"] or _p95(found["clicks"]) >= 500:
            return best | {"Fails at": size}
        best |= {"Students": size, "p95, ms": _p95(found["clicks"])}
    return best


def capacity() -> Iterator[Row]:
    yield _capacity("Shiny", serve_shiny, ShinyTab, range(20, 100, 10))
    for scenario, sizes in (("heteroscedastic", (160, 320, 480, 640, 800)), ("leverage", (80, 160, 240, 320, 400))):
        yield _capacity(f"lmassume, `{scenario}`", serve_app, partial(LabTab, query=f"scenario={scenario}"), sizes)


def _files_of_a_first_visit(page: Page, address: str) -> list[str]:
    paths: list[str] = []
    page.on("request", lambda request: paths.append(urlsplit(request.url).path))
    page.goto(address)
    page.locator(".lab[aria-busy=false]").wait_for()
    return [path for path in paths if "/static/" in path or path.startswith("/lmassume/")]


_MIX = (
    ("consequences", ["Another hundred"]),
    ("lessons?lesson=linearity", ["New sample"]),
    ("two-predictors", ["New sample"]),
    ("logistic?view=simulated", ["New sample"]),
    ("practice", ["Curved mean", "Next question"]),
    ("data", ["Take logs of both", "Back to the first model"]),
)


def hall(seconds: int = 600) -> Iterator[Row]:
    """Two replicas behind Caddy, sharing the machine with the simulated students."""
    with serve_class() as (address, replicas):
        with sync_playwright() as playwright:
            files = _files_of_a_first_visit(launch_chromium(playwright).new_page(), address)
        time.sleep(5)
        found = _run([partial(LabTab, address, FAN, files)] * 200, 0, 10)
        yield {
            "Arriving in 10 s": 200,
            "Files each": len(files),
            "First plot p95, ms": _p95(found["joins"]),
            "Errors": len(found["errors"]),
        }

        def memory() -> list[float]:
            readings = []
            for _ in range(5):
                time.sleep(seconds / 5)
                readings.append(sum(psutil.Process(each.process.pid).memory_info().rss for each in replicas) / 1e6)
            return readings

        in_lab = [
            partial(LabTab, address, f"scenario={slug}") for slug in ("valid", "nonlinear", "correlated", "leverage")
        ]
        found = _run([*in_lab, *(partial(PageTab, address, *each) for each in _MIX)] * 30, seconds, 30, memory)
        yield {
            "Students on a mix of pages": 300,
            "Seconds": seconds,
            "Clicks": len(found["clicks"]),
            "Median, ms": float(np.median(found["clicks"])),
            "p95, ms": _p95(found["clicks"]),
            "Errors": "; ".join(sorted(set(found["errors"]))) or 0,
            "Both replicas' memory at each fifth, MB": ", ".join(f"{each:.0f}" for each in found["beside"]),
        }


def _largest_upload(page: Page, address: str, content: bytes) -> None:
    page.goto(f"{address}/data?source=upload")
    page.locator("input[type=file]").set_input_files({"name": "large.csv", "mimeType": "text/csv", "buffer": content})
    formula = page.get_by_role("textbox", name="Formula")
    formula.wait_for(timeout=60_000)
    wait_until_shown(page)
    formula.fill("y ~ (a + b + c + d + e + f + g + h + i)^2")
    page.keyboard.press("Enter")
    wait_until_shown(page)
    page.get_by_text("Observed vs Fitted").first.wait_for()
    page.get_by_text("Report and code", exact=True).click()
    with page.expect_download(timeout=60_000):
        page.get_by_role("button", name="Download the report").click()


def _bootstrap_scoreboard(page: Page, address: str) -> None:
    page.goto(f"{address}/consequences?scenario=heteroscedastic&n=500&view=remedies")
    page.get_by_role("row", name="Studentised randomisation").wait_for(timeout=60_000)


def heavy() -> Iterator[Row]:
    """One process, so that the heavy request cannot land on another replica."""
    table = pd.DataFrame(np.random.default_rng(1).standard_normal((200_000, 10)), columns=[*"abcdefghiy"])
    content = table.to_csv(index=False, float_format="%.7f").encode()[: 20 * 10**6].rpartition(b"\n")[0]
    jobs = {
        "A 20 MB upload, 46 terms and the report": partial(_largest_upload, content=content),
        "The bootstrap scoreboard": _bootstrap_scoreboard,
    }

    def in_a_browser(job: Callable[[Page, str], None], address: str) -> float:
        with sync_playwright() as playwright:
            page, started = launch_chromium(playwright).new_page(), time.monotonic()
            job(page, address)
            return time.monotonic() - started

    for name, job in jobs.items():
        with serve_app() as server:
            others = [partial(LabTab, server.url, FAN)] * 3 + [partial(PageTab, server.url, *_MIX[4])]
            found = _run(others * 15, 40, 6, partial(in_a_browser, job, server.url))
        yield {
            "Beside 60 students": name,
            "It took, s": found["beside"],
            "Their p95, ms": _p95(found["clicks"]),
            "Their worst, ms": max(found["clicks"]),
            "Errors": len(found["errors"]),
        }
