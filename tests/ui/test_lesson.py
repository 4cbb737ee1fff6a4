import pytest

from lmassume.course import lessons
from tests.pages import page_text


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('```figure\nname = "pannels"\n```', "got “pannels”"),
        ('```figure\nname = "panels"\npanels = ["q-q"]\n```', "got “q-q”"),
        ("[Onward](labs?n=30)", "“labs”, which is not a page"),
    ],
)
def test_a_mistake_in_a_lesson_is_named_on_its_page(monkeypatch, tmp_path, body, message):
    (tmp_path / "mine.md").write_text(f"# Mine\n\n{body}\n")
    monkeypatch.setattr(lessons, "FOLDER", tmp_path)
    assert message in page_text("lessons")
