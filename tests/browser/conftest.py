import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.machine import launch_chromium, serve_app
from tests.support import program

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    program("chromium")
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def app():
    with serve_app() as server:
        yield server.url


@pytest.fixture
def visit(browser, request):
    """Opens a path, or a whole address, as a new visitor. A script error or a request to another host fails."""
    contexts, faults = [], []

    def open_page(address, **options):
        if address.startswith("/"):
            address = request.getfixturevalue("app") + address
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        own = ("http://127.0.0.1:", "https://127.0.0.1:", "blob:", "data:", "file:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        faults += [text for page in context.pages for text in page.get_by_test_id("stException").all_inner_texts()]
        context.close()
    assert not faults
