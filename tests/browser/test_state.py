"""The browser owns the state: nothing is lost by Back, a reload, a second tab, a slow link or a new session."""

import io
import json
import re
import shutil
import zipfile
from contextlib import ExitStack

import pandas as pd
import pytest
from playwright.sync_api import expect

import lmassume
from benchmarks.machine import ROOT, free_port, serve_app
from lmassume.lab import link
from lmassume.simulation.hundred import hundred
from lmassume.simulation.setup import Setup
from tests.browser.actions import choose, download, go_to, is_pressed, lab_shows, menu, press, settled, shows

FAN = "/?scenario=heteroscedastic&kind=fan&severity=0.6&n=250&seed=7"
RIGHT = {"exercise": "diagnose", "truth": "valid", "guess": "valid", "mark": "right"}
RECORD = {"version": 1, "tries": [RIGHT | {"id": id} for id in "abc"]}


def history_length(page):
    return page.evaluate("history.length")


def scrolled(page):
    return page.get_by_test_id("stMain").evaluate("(main) => main.scrollTop")


def slow_socket(page):
    """Holds back whatever the browser sends to the session, until the returned function is called."""
    page.evaluate("""() => {
      const send = WebSocket.prototype.send, held = [];
      WebSocket.prototype.send = function (data) { held.push([this, data.slice()]); };
      window.release = () => { WebSocket.prototype.send = send; for (const [socket, data] of held) socket.send(data); };
    }""")
    return lambda: page.evaluate("release()")


def import_record(page, text):
    page.locator("input[type=file]").set_input_files(
        {"name": "r.json", "mimeType": "application/json", "buffer": text.encode()}
    )


def test_a_new_session_shows_what_the_old_one_did_and_an_upgrade_reloads(visit, tmp_path):
    with ExitStack() as running:
        url = running.enter_context(serve_app(port := free_port())).url
        lab = visit(f"{url}{FAN}&details=code")
        press(lab, "New sample")
        shows(lab, "sample-8.csv")
        practice = visit(f"{url}/practice?view=record")
        import_record(practice, json.dumps(RECORD))
        shows(practice, "3 of 3")
        teach = visit(f"{url}/teach?view=homework")
        teach.get_by_label("Class list").fill("Student 1")
        key = download(teach, "Download the answer key")
        running.close()

        press(lab, "New sample")
        running.enter_context(serve_app(port))
        shows(lab, "sample-9.csv")
        table = pd.read_csv(io.BytesIO(download(lab, "Download the sample as CSV")))
        pd.testing.assert_frame_equal(table, lmassume.simulate("heteroscedastic", seed=9), check_like=True)
        press(practice, "Diagnose it")
        shows(practice, "(medium)")
        assert download(teach, "Download the answer key") == key
        running.close()

        for folder in ("lmassume", "assets", ".streamlit"):
            shutil.copytree(ROOT / folder, tmp_path / folder)
        shutil.copy(ROOT / "app.py", tmp_path)
        with (tmp_path / "lmassume" / "ui" / "static" / "lab.js").open("a") as script:
            script.write("window.upgraded = true;")
        running.enter_context(serve_app(port, {"PYTHONPATH": str(tmp_path)}))
        lab.wait_for_function("window.upgraded", timeout=60_000)
        lab_shows(lab, "seed=9")
        expect(lab.locator(".lab")).to_have_count(1)


def test_a_quick_trip_to_consequences_and_back(visit):
    page = visit(FAN)
    lab_shows(page, "seed=7")
    start = history_length(page)
    page.evaluate("""() => {
      for (const each of ["[value=correlated]", "[data-page=consequences]"]) document.querySelector(each).click();
    }""")
    expect(menu(page, "Kind")).to_have_value("ar1")
    press(page, "Remedies")
    settled(page)
    assert history_length(page) == start + 3
    page.go_back()
    is_pressed(page, "The damage")
    page.go_back()
    lab_shows(page, "kind=ar1.*seed=7")
    page.go_back()
    lab_shows(page, "kind=fan")


@pytest.mark.parametrize(
    ("address", "choice", "text"),
    [
        ("/consequences?view=detection", "As severity grows", "0.45"),
        ("/logistic", "3 · Odds", "Odds are made"),
        ("/two-predictors?view=interaction", "With the interaction", re.compile(r"The residual SD is [23]\.")),
        ("/lessons?lesson=model", "Fan", "but the widths differ"),
        ("/data?example=iris&view=tables", "Collinearity", "Generalised VIF"),
    ],
)
def test_a_choice_is_in_the_address_and_back_undoes_it(visit, address, choice, text):
    page = visit(address)
    press(page, choice)
    shows(page, text)
    shows(visit(page.url), text)
    page.go_back()
    expect(page.get_by_role("button", name=choice, exact=True)).to_have_attribute("aria-pressed", "false")
    expect(page.get_by_text(text, exact=True)).to_have_count(0)


def test_lessons_keep_answers_figures_and_place(visit):
    page = visit("/lessons?lesson=normality")
    page.get_by_label("About 95% of the time").check()
    press(page, "Heavy tails")
    page.get_by_role("slider").press("Home")
    onward = page.get_by_role("link", name="See skewed errors in the Lab")
    onward.scroll_into_view_if_needed()
    settled(page)
    place = scrolled(page)
    onward.click()
    lab_shows(page, "skewed")
    page.go_back()
    for _ in range(2):
        is_pressed(page, "Heavy tails")
        expect(page.get_by_role("slider")).to_have_value("0")
        page.wait_for_function(f"Math.abs(document.querySelector('[data-testid=stMain]').scrollTop - {place}) < 2")
        shows(page, "✓ right")
        page.reload()

    other = page.context.new_page()
    other.goto(page.url.partition("?")[0])
    is_pressed(other, "Normality ✓")
    other.get_by_label("About 80% of the time").check()
    shows(page, "✗ not quite")


def test_the_theme_survives_a_reload_on_another_page(visit):
    page = visit("/logistic")
    page.get_by_test_id("stMainMenu").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    page.keyboard.press("Escape")
    go_to(page, "Teach")
    shows(page, "Fifty minutes")
    page.wait_for_function("Object.keys(localStorage).some((key) => key.includes('/teach'))")
    page.reload()
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", "dark")


def test_a_mystery_stays_hidden_wherever_the_visitor_goes(visit):
    page = visit(f"/?mystery={link.mystery(Setup('correlated', 'eyes'))}")
    press(page, "New sample")
    for title, text in (("Consequences", "is a mystery"), ("Logistic", "Golf putts"), ("Lab", "Mystery sample")):
        go_to(page, title)
        shows(page, text)
        assert not re.search("eyes|Correlated", page.url + page.get_by_test_id("stMain").inner_text())
    lab_shows(page, "kind=eyes.*seed=2.*hidden=1")


def test_a_run_of_keys_or_a_drag_is_one_step_and_a_flood_of_clicks_is_no_error(visit):
    page = visit(FAN)
    lab_shows(page, "seed=7")
    start, slider = history_length(page), page.get_by_label("Severity")
    for _ in range(5):
        slider.press("ArrowLeft")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.35, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + 8, steps=12)
    assert "severity=0.35" in page.url
    page.mouse.up()
    assert (history_length(page), "severity=1&" in page.url) == (start + 2, True)
    writes = page.get_by_role("button", name="New sample").evaluate("""(button) => {
      let count = 0;
      for (const name of ["pushState", "replaceState"]) {
        history[name] = (...all) => (count++, History.prototype[name].apply(history, all));
      }
      for (let click = 0; click < 150; click++) button.click();
      return count;
    }""")
    assert writes < 100
    expect(page).to_have_url(re.compile("seed=157"))


def test_without_the_remedy_the_tables_are_the_plain_fits_too(visit):
    page = visit(f"{FAN}&remedy=hc3&details=code")
    shows(page, "vcovHC")
    page.get_by_label("Without the remedy").check()
    expect(page.get_by_text("vcovHC")).to_have_count(0)


def test_presenter_keys_work_while_a_menu_has_the_focus(visit):
    page = visit(f"{FAN}&present=1")
    lab_shows(page, "present=1")
    menu(page, "Remedy").focus()
    for key, part in (("ArrowRight", "severity=0.65"), ("n", "seed=8"), ("r", "hidden=1")):
        page.keyboard.press(key)
        lab_shows(page, part)
    assert "remedy" not in page.locator(".lab").get_attribute("data-link")


def test_a_bad_row_to_leave_out_changes_nothing_and_the_keyboard_keeps_its_place(visit):
    page = visit("/?n=30&omit=3,5")
    page.get_by_text("More", exact=True).click()
    rows = page.get_by_label("Leave out rows")
    rows.fill("3,5,99")
    rows.press("Enter")
    expect(rows).to_have_js_property("validationMessage", "A row must be a whole number from 1 to 30; got 99.")
    lab_shows(page, "omit=3,5$")
    page.keyboard.press("Escape")
    expect(page.get_by_text("More", exact=True)).to_be_focused()
    expect(rows).to_be_hidden()
    press(page, "Undo edits")
    expect(page.get_by_role("button", name="New sample")).to_be_focused()


def test_the_focus_never_hides_under_the_header(visit):
    page = visit("/teach")
    page.get_by_role("link", name="What breaks what").focus()
    for _ in range(18):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate("document.activeElement.getBoundingClientRect().top") >= 60


def test_a_server_error_is_named_and_not_retried(visit):
    page, tries = visit(FAN), []
    lab_shows(page, "seed=7")
    page.route(re.compile("frames.*leverage"), lambda route: (tries.append(1), route.fulfill(status=500)))
    press(page, "High leverage")
    shows(page, "The server failed on this setup")
    page.wait_for_timeout(1500)
    assert len(tries) == 1
    page.go_back()
    lab_shows(page, "kind=fan")


@pytest.mark.parametrize(("side", "title"), [(0, "Sample"), (1, "Valid sample")])
def test_a_click_along_a_missed_interval_opens_that_sample(visit, side, title):
    setup = Setup("heteroscedastic", severity=1.0)
    missed = int(hundred([setup, setup.baseline()][side]).missed.nonzero()[0][-1]) + 1
    page = visit("/" + link.address("consequences", setup))
    settled(page)
    canvas = page.locator(".plots canvas").nth(side)
    # The highest line in the colour of a miss.
    top = canvas.evaluate("""(canvas) => {
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const isMiss = (at) => data[4 * at] > 150 && data[4 * at + 1] < 90 && data[4 * at + 2] < 150;
      const startsLine = (at) => Array.from({ length: 20 }, (_, along) => at + along).every(isMiss);
      for (let at = 0; ; at++) if (startsLine(at)) return [at % width, Math.floor(at / width)];
    }""")
    canvas.click(position={"x": top[0] + 2, "y": top[1] + 2})
    shows(page, f"{title} {missed}, which misses it")


def test_the_homework_form_survives_and_no_download_is_stale(visit):
    page = visit("/teach?view=homework")
    page.get_by_label("Class list").fill("Student 1")
    choose(page, "Difficulty", "Hard")
    page.get_by_text("Scenarios:").click()
    page.get_by_label("Valid", exact=True).uncheck()
    page.keyboard.press("Escape")
    first = download(page, "Download the answer key").splitlines()
    press(page, "Handout")
    page.reload()
    press(page, "Homework")
    page.get_by_label("Class list").fill("Student 1\nStudent 2")
    page.reload()
    assert download(page, "Download the answer key").splitlines()[:2] == first
    assert len(zipfile.ZipFile(io.BytesIO(download(page, "Download the students' zip"))).namelist()) == 2


def test_on_a_slow_link_a_download_takes_what_was_typed_even_if_the_visitor_moves_on(visit):
    page = visit("/teach?view=handout")
    settled(page)
    release = slow_socket(page)
    page.get_by_label("Version").fill("42")
    press(page, "Download the handout")
    go_to(page, "Logistic")
    with page.expect_download() as started:
        release()
    assert b"Mystery samples 42" in started.value.path().read_bytes()
    shows(page, "Golf putts")


def test_on_a_slow_link_every_click_counts_once(visit):
    page = visit("/practice")
    settled(page)
    release = slow_socket(page)
    press(page, "Curved mean")
    press(page, "Nothing wrong")
    go_to(page, "Two predictors")
    release()
    shows(page, "Drag the cloud")
    release = slow_socket(page)
    page.get_by_role("button", name="New sample").click(click_count=3)
    assert "seed=4" in page.url
    release()
    go_to(page, "Practice")
    shows(page, "You said: curved mean")
    press(page, "My record")
    assert [each["guess"] for each in json.loads(download(page, "Download my record"))["tries"]] == ["nonlinear"]


def test_a_double_click_on_check_does_not_skip_the_feedback(visit):
    page = visit("/practice?view=design")
    expect(page.get_by_label("Yes")).to_have_count(2)
    for answer in page.get_by_label("Yes").all():
        answer.check()
    press(page, "Check")
    page.get_by_role("button", name="Next question").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settled(page)
    expect(page.locator(".card")).to_have_count(2)


def test_a_record_is_imported_once_shows_in_a_second_tab_and_a_bad_one_changes_nothing(visit):
    page = visit("/practice?view=record")
    other = page.context.new_page()
    other.goto(page.url)
    shows(other, "Nothing here yet")
    for text, message in [
        (json.dumps(RECORD), "Tries added: 3"),
        (json.dumps(RECORD), "Already here: 3"),
        ('{"version": 2}', "from a later version"),
        ('{"version": 1, "tries": [7]}', "is not a record"),
        ("x,y", "is not a record"),
    ]:
        import_record(page, text)
        shows(page, message)
    shows(other, "3 of 3")
    assert json.loads(download(other, "Download my record")) == RECORD
