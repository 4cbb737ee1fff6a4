"""What a visitor does, in Playwright's terms."""

import re

from playwright.sync_api import expect


def settled(page):
    """Waits until the page shows the browser's present state."""
    expect(page.locator("html")).to_have_attribute("data-busy", "false")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-stale=true], .lab[aria-busy=true], .lab.loading")).to_have_count(0)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go_to(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title).click()


def menu(page, label):
    return page.get_by_role("combobox", name=label, exact=True)


def choose(page, label, option):
    menu(page, label).select_option(label=option)


def is_pressed(page, name):
    expect(page.get_by_role("button", name=name, exact=True)).to_have_attribute("aria-pressed", "true")


def shows(page, text):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()


def lab_shows(page, part):
    """Waits until the plots, and the verdicts beside them, are those of a link with this in it."""
    expect(page.locator(".lab[aria-busy=false]")).to_have_attribute("data-link", re.compile(part))
    expect(page.locator(".verdicts [data-word=pending]:visible")).to_have_count(0)


def pictures(page, selector=".plots"):
    return page.locator(f"{selector} canvas").evaluate_all("all => all.map((canvas) => canvas.toDataURL())")


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.path().read_bytes()
