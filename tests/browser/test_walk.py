from lmassume.ui.site import PAGES
from tests.browser.walk import MOVES, Walk

# The route is fixed so that a short walk covers everything. The seed picks the controls and their values.
ROUTE = [
    ("tables", "Coefficients and tests"),
    ("plot",),
    ("back",),
    ("forward",),
    ("tables", "CSV and code"),
    ("delay",),
    ("quick",),
    ("delay",),
    ("page", "consequences"),
    ("mystery",),
    ("page", "lessons"),
    ("link",),
    ("page", "two-predictors"),
    ("page", "logistic"),
    ("page", "practice"),
    ("reload",),
    ("page", "teach"),
    ("upload",),
    ("control",),
    ("restart",),
]


def test_a_tab_always_shows_what_a_new_tab_would(browser):
    with Walk(browser, seed=1) as walk:
        for move in ROUTE:
            walk.step(*move)
    assert {name for name, *_ in ROUTE} == set(MOVES)
    assert walk.pages == set(PAGES)
    assert set(walk.checked) == {"twin", "Back", "mystery", "verdicts", "fitted line", "coefficients", "download"}
