"""Mounts one of the scripts in `static/` as a Streamlit component."""

import json
from dataclasses import asdict
from functools import cache
from typing import Any

import streamlit as st
from streamlit.runtime import Runtime

from lmassume.figures.plot import PALETTE
from lmassume.ui.state import SLOTS
from lmassume.ui.static_files import base_path, folder_url

# Streamlit resends a component's script with every update, so this only fetches the real one. The folder changes with
# an upgrade; the address and the storage hold all the state, so a reload loses nothing.
_LOADER = """
const settings = %s;
if ((window.lmassumeFolder ??= settings.folder) !== settings.folder) location.reload();
const url = (name) => new URL(`${settings.folder}/${name}`, location.href).href;
const styled = window.lmassumeStyled ??= new Promise((done) => document.head.append(Object.assign(
  document.createElement("link"), { rel: "stylesheet", href: url("style.css"), onload: done, onerror: done })));
const loaded = Promise.all([...settings.scripts.map((name) => import(url(name))), styled]);
export default async (component) => {
  const [own, browser] = await loaded;
  browser.start(settings);
  return own.default(component, settings);
};
"""
_PLAYER = ("player.js", "gestures.js", "canvas.js", "axes.js", "dots.js", "space.js", "scene.js")
# Naming a script's imports lets the browser fetch them all at once.
_IMPORTS = {
    "lab": ("lab-controls.js", "lab-example.js", "lab-explanation.js", "lab-source.js", "image.js", *_PLAYER),
    "gallery": _PLAYER,
    "shell": ("storage.js", "scroll.js"),
}


@cache
def _renderer(name: str, runtime: Runtime) -> Any:
    """A component is registered with one runtime, and each AppTest has its own."""
    settings = {
        "folder": folder_url(),
        "base": base_path(),
        "scripts": [f"{name}.js", "browser.js", "dom.js", *_IMPORTS.get(name, ())],
        "palette": PALETTE,
        "slots": {slot: asdict(kind) for slot, kind in SLOTS.items()},
    }
    return st.components.v2.component(f"lmassume-{name}", js=_LOADER % json.dumps(settings), isolate_styles=False)


def mount(name: str, key: str, data: Any, **options: Any) -> Any:
    return _renderer(name, Runtime.instance())(key=key, data=data, **options)
