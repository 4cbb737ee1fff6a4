"""Mounts one of the scripts in `static/` as a Streamlit component."""

import json
from functools import cache
from typing import Any

import streamlit as st
from streamlit.runtime import Runtime

from lmassume.figures.plot import PALETTE
from lmassume.ui.static_files import base_path, folder_url

# Streamlit resends a component's script with every update, so this only fetches the real one.
_LOADER = """
const settings = %s;
const url = (name) => new URL(`${settings.folder}/${name}`, location.href).href;
const styled = window.lmassumeStyled ??= new Promise((done) => document.head.append(Object.assign(
  document.createElement("link"), { rel: "stylesheet", href: url("style.css"), onload: done, onerror: done })));
const loaded = Promise.all([...settings.scripts.map((name) => import(url(name))), styled]);
export default async (component) => (await loaded)[0].default(component, settings);
"""
_PLAYER = ("player.js", "canvas.js", "axes.js", "dots.js", "space.js", "scene.js", "dom.js")
# Naming a script's imports lets the browser fetch them all at once.
_IMPORTS = {
    "lab": ("lab-controls.js", "lab-example.js", "lab-explanation.js", "lab-source.js", "image.js", *_PLAYER),
    "gallery": _PLAYER,
    "record": ("dom.js",),
}


@cache
def _renderer(name: str, runtime: Runtime) -> Any:
    """A component is registered with one runtime, and each AppTest has its own."""
    scripts = [f"{name}.js", *_IMPORTS.get(name, ())]
    settings = {"folder": folder_url(), "base": base_path(), "scripts": scripts, "palette": PALETTE}
    return st.components.v2.component(f"lmassume-{name}", js=_LOADER % json.dumps(settings), isolate_styles=False)


def mount(name: str, key: str, data: Any, **options: Any) -> Any:
    return _renderer(name, Runtime.instance())(key=key, data=data, **options)
