"""The real Caddy, with deploy/Caddyfile, before two replicas under a sub-path, with HTTPS and a password."""

import subprocess

import pytest
from playwright.sync_api import expect

from benchmarks.machine import serve_class
from lmassume.ui.site import PAGES
from tests.browser.actions import download, lab_shows, pictures, press, settled, shows, upload
from tests.support import program, r_table

CSV = r_table().rename(columns={"missed": "private_column"}).to_csv(index=False).encode()
LOGIN = {"ignore_https_errors": True, "http_credentials": {"username": "student", "password": "residuals"}}


@pytest.fixture(scope="module")
def site():
    hashed = subprocess.check_output([program("caddy"), "hash-password", "--plaintext", "residuals"], text=True).strip()
    env = {"LMASSUME_ACCESS": "password", "LMASSUME_PASSWORD_HASH": hashed}
    with serve_class(path="/stats101", scheme="https", env=env) as (address, _):
        yield address


def test_every_page_works_under_the_sub_path(visit, site):
    page = visit(f"{site}?seed=4", **LOGIN)
    lab_shows(page, "seed=4")
    press(page, "New sample")
    lab_shows(page, "seed=5")
    for path, entry in list(PAGES.items())[1:]:
        page.goto(f"{site}/{path}")
        expect(page).to_have_title(f"{entry.title} · lmassume")
        expect(page.locator(".plots canvas, details").first).to_be_visible()
        settled(page)
    press(page, "Homework")
    page.get_by_label("Class list").fill("Student 1")
    assert f"{site}/?scenario=".encode() in download(page, "Download the answer key")


def test_two_visitors_share_no_upload_edit_or_record(visit, site):
    first = visit(f"{site}/?omit=3", **LOGIN)
    lab_shows(first, "omit=3")
    first.get_by_role("link", name="Practice").click()
    press(first, "Curved mean")
    shows(first, "You said: curved mean")
    first.get_by_role("link", name="Real data").click()
    press(first, "Upload a file")
    upload(first, "mine.csv", CSV)
    press(first, "Report and code")
    assert b"private_column" in download(first, "Download the report")

    same_replica = [cookie for cookie in first.context.cookies() if cookie["name"] == "lmassume_replica"]
    assert same_replica
    second = visit(first.url, storage_state={"cookies": same_replica}, **LOGIN)
    shows(second, "Text, Excel, ODS")
    expect(second.get_by_text("private_column")).to_have_count(0)
    second.get_by_role("link", name="Lab", exact=True).click()
    lab_shows(second, "seed=1&setting=story$")
    second.get_by_role("link", name="Practice").click()
    press(second, "My record")
    shows(second, "Nothing here yet")


def test_the_proxy_guards_compresses_and_caches(browser, site):
    stranger, student = browser.new_context(ignore_https_errors=True).request, browser.new_context(**LOGIN).request
    assert stranger.get(f"{site}/").status == 401
    assert student.get(f"{site}/_stcore/metrics").status == 404
    script = student.get(f"{site}/").text().split('src="./')[1].split('"')[0]
    headers = student.get(f"{site}/{script}").headers
    assert headers["content-encoding"] == "gzip"
    assert "immutable" in headers["cache-control"]


def test_a_class_survives_a_dead_replica_and_a_sleeping_laptop(visit):
    program("caddy")
    with serve_class() as (address, replicas):
        lab = visit(f"{address}/?scenario=nonlinear&seed=8")
        lab_shows(lab, "seed=8")
        before, data = pictures(lab), lab.context.new_page()
        data.goto(f"{address}/data?source=upload")
        upload(data, "mine.csv", CSV)
        shows(data, "60 rows")
        settled(data)

        metrics = [lab.request.get(f"{each.url}/_stcore/metrics").text() for each in replicas]
        replicas[next(at for at, text in enumerate(metrics) if "active_sessions 0" not in text)].process.kill()
        shows(data, "Your data are no longer here")
        upload(data, "mine.csv", CSV)
        shows(data, "60 rows")
        settled(lab)
        assert pictures(lab) == before

        lab.context.set_offline(True)
        press(lab, "Non-normal")
        shows(lab, "The server cannot be reached")
        lab.context.set_offline(False)
        lab_shows(lab, "kind=skewed.*seed=8")
        expect(lab.get_by_text("The server cannot be reached")).to_have_count(0)
