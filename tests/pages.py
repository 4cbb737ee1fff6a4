"""Runs a page on a given state, without a browser."""

from streamlit.testing.v1 import AppTest


def _script(visit):
    from importlib import import_module

    from lmassume.ui import controls, state
    from lmassume.ui.text import refusals_shown

    state.begin(visit)
    with controls.one_run(), refusals_shown():
        import_module(f"lmassume.ui.pages.{visit.page.replace('-', '_')}").show()


def page_text(page, stored=None, **query):
    from lmassume.ui.state import Visit

    app = AppTest.from_function(_script, args=(Visit(page, query, stored or {}),), default_timeout=60).run()
    assert not app.exception
    return " ".join(each.proto.body for each in app.get("html"))
