import pytest

from tests.browser.actions import settled
from tests.support import ROOT

OUR_MARKUP = ".lmassume, [data-testid=stHtml]"
ADDRESSES = [
    "/?scenario=heteroscedastic&omit=3",
    "/?scenario=leverage&present=1&hidden=1",
    "/consequences?scenario=non-normal&view=detection",
    "/lessons",
    "/two-predictors",
    "/logistic?view=simulated",
    "/practice?view=line-up",
    "/data",
    "/data?example=lake-huron&view=stakes",
    "/teach",
]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 390)])
def test_axe_finds_no_serious_fault_and_nothing_overflows(visit, scheme, width):
    for address in ADDRESSES:
        page = visit(address, color_scheme=scheme, viewport={"width": width, "height": 800})
        settled(page)
        page.add_script_tag(path=ROOT / "node_modules" / "axe-core" / "axe.min.js")
        found = page.evaluate("(ours) => axe.run(ours)", OUR_MARKUP)["violations"]
        serious = [each for each in found if each["impact"] in {"serious", "critical"}]
        assert [(address, each["id"], each["nodes"][0]["html"]) for each in serious] == []
        assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth <= main.clientWidth"), address
        page.close()
