import io
import json
import re
import zipfile

from playwright.sync_api import expect

from lmassume.lab import link
from tests.browser.actions import choose, download, lab_shows, press, settled, shows

# A record as version 1 wrote it. Every later release must open it whole.
STORED = {
    "version": 1,
    "tries": [
        {"id": "a", "exercise": "diagnose", "truth": "heteroscedastic", "guess": "non-normal", "mark": "not quite"},
        *({"id": id, "exercise": "diagnose", "truth": "valid", "guess": "valid", "mark": "right"} for id in "bcd"),
    ],
}


def answer_every_part(page, count):
    expect(page.locator("fieldset")).to_have_count(count)
    for group in page.locator("fieldset").all():
        group.get_by_role("radio").first.click()
    press(page, "Check")


def test_a_round_of_each_exercise_is_on_the_record_after_a_reload(visit):
    page = visit("/practice")
    rounds = {
        "Diagnose it": lambda: press(page, "Nothing wrong"),
        "Line-up": lambda: (shows(page, "None stands out"), page.locator(".choices canvas").nth(4).click()),
        "Predict and repair": lambda: answer_every_part(page, 4),
        "Judge the design": lambda: answer_every_part(page, 2),
    }
    for exercise, answer in rounds.items():
        press(page, exercise)
        answer()
        expect(page.locator(".card").first).to_be_visible()
        page.get_by_role("button", name="Next question").click()
        expect(page.locator(".card")).to_have_count(0)
    page.reload()
    press(page, "My record")
    for exercise in rounds:
        expect(page.get_by_role("cell", name=exercise).first).to_be_visible()
    assert len(json.loads(download(page, "Download my record"))["tries"]) == 1 + 1 + 4 + 2
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Clear my record")
    shows(page, "Nothing here yet")


def with_record(visit, app, record):
    storage = [{"name": "lmassume.record", "value": json.dumps(record)}]
    return visit("/practice", storage_state={"origins": [{"origin": app, "localStorage": storage}]})


def test_a_stored_record_opens_whole_and_sets_the_difficulty(visit, app):
    page = with_record(visit, app, STORED)
    shows(page, "(medium)")
    press(page, "My record")
    expect(page.get_by_role("row", name="Unequal variance")).to_contain_text("Non-normal errors (1×)")
    assert json.loads(download(page, "Download my record")) == STORED


def test_a_record_from_a_later_version_is_left_alone(visit, app):
    page = with_record(visit, app, {"version": 2, "rounds": [1]})
    press(page, "Curved mean")
    shows(page, "You said")
    shows(page, "It was left as it is")
    assert json.loads(page.evaluate("localStorage['lmassume.record']")) == {"version": 2, "rounds": [1]}


def test_no_answer_reaches_the_browser_before_the_guess(visit):
    page, frames = visit("about:blank"), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    page.goto(visit("/practice").url)
    shows(page, "What is wrong")
    settled(page)
    telltale = re.compile(rb"scenario=|severity=|seed=|True mean|look here")
    assert not telltale.search(b"".join(frames))
    press(page, "Curved mean")
    shows(page, "This sample in the Lab")
    assert telltale.search(b"".join(frames))


def test_the_presenter_view_by_keyboard(visit):
    page = visit("/teach", viewport={"width": 1280, "height": 720})
    page.get_by_role("link", name="Open the presenter view").click()
    lab_shows(page, "present=1")
    for key, part in (("n", "seed=2"), ("s", "nonlinear.*hidden=1"), ("ArrowRight", "severity=0.65")):
        page.keyboard.press(key)
        lab_shows(page, part)
    code = page.get_by_alt_text("QR code")
    for address in (page.url, code.get_attribute("src")):
        assert "mystery" in address
        assert "nonlinear" not in address
    assert code.evaluate("async (image) => (await image.decode(), image.naturalWidth)") > 0
    assert link.from_text(page.url)[0].severity == 0.65
    assert not re.search("Nonlinear|Quadratic|breaks|Braking", page.locator(".lab").inner_text())
    page.keyboard.press("r")
    shows(page, "✗ breaks")
    expect(page.locator(".verdicts")).to_be_in_viewport(ratio=0.99)
    page.go_back()
    shows(page, "Fifty minutes")


def test_homework_and_a_handout(visit, tmp_path):
    page = visit("/teach?view=homework")
    page.get_by_label("Class list").fill("Student 1\nstudent 1")
    page.keyboard.press("Tab")
    shows(page, "is on the list twice")
    page.get_by_label("Class list").fill("Student 1\nStudent 2")
    page.keyboard.press("Tab")
    names = zipfile.ZipFile(io.BytesIO(download(page, "Download the students' zip"))).namelist()
    assert names == ["0001-Student-1.csv", "0002-Student-2.csv"]

    press(page, "Handout")
    for number, handout in enumerate(("Mystery samples", "Line-up: Normal Q-Q")):
        choose(page, "Handout", handout)
        settled(page)
        (file := tmp_path / f"{number}.html").write_bytes(download(page, "Download the handout"))
        printed = visit(file.as_uri())
        shows(printed, "Key to")
        assert len(re.findall(rb"/Type /Page\b", printed.pdf(format="Letter"))) == 2
