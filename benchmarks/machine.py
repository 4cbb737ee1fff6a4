"""Starts the app, its peers and a browser, all on loopback. The browser tests use it too."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).parent.parent
PEERS = Path(__file__).parent / "peers"
_QUIET = ("background-networking", "component-update", "sync", "quic")


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[bytes]
    port: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serve(command: Sequence[object], port: int, folder: Path = ROOT, env: Mapping[str, str] = {}) -> Iterator[Server]:
    process = subprocess.Popen(
        list(map(str, command)), cwd=folder, env={**os.environ, **env}, stdout=subprocess.DEVNULL
    )
    try:
        deadline = time.monotonic() + 60
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not start")
            time.sleep(0.02)
        yield Server(process, port)
    finally:
        process.kill()
        process.wait()


def _on_loopback(port: int) -> list[str]:
    return ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]


def serve_app(port: int = 0, env: Mapping[str, str] = {}) -> AbstractContextManager[Server]:
    port = port or free_port()
    return serve([Path(sys.executable).with_name("lmassume"), *_on_loopback(port)], port, env=env)


def serve_shiny() -> AbstractContextManager[Server]:
    port = free_port()
    start = f'shiny::runApp("shiny_app.R", host = "127.0.0.1", port = {port}, quiet = TRUE)'
    return serve(["Rscript", "-e", f"suppressMessages({start})"], port, PEERS)


def serve_plain_streamlit() -> AbstractContextManager[Server]:
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "plain_streamlit.py", "--browser.gatherUsageStats=false"]
    return serve([*command, *_on_loopback(port)], port, PEERS)


def launch_chromium(playwright: Playwright) -> Browser:
    flags = [*(f"--disable-{feature}" for feature in _QUIET), "--no-first-run"]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@contextmanager
def serve_class(
    *, path: str = "", scheme: str = "http", env: Mapping[str, str] = {}
) -> Iterator[tuple[str, list[Server]]]:
    """Two replicas behind deploy/Caddyfile. Yields the app's address, without a last slash, and the replicas."""
    shared = {"STREAMLIT_SERVER_BASE_URL_PATH": path, "STREAMLIT_SERVER_COOKIE_SECRET": secrets.token_hex(), **env}
    with serve_app(env=shared) as first, serve_app(env=shared) as second, TemporaryDirectory() as folder:
        site = f"{scheme}://127.0.0.1:{(port := free_port())}"
        options = (
            "admin off\ndefault_bind 127.0.0.1\nskip_install_trust\nauto_https disable_redirects\nlog {\nlevel fatal\n}"
        )
        (Path(folder) / "Caddyfile").write_text(f"{{\n{options}\n}}\nimport {ROOT / 'deploy' / 'Caddyfile'}\n")
        settings = {"LMASSUME_SITE": site, "LMASSUME_REPLICAS": f"127.0.0.1:{first.port} 127.0.0.1:{second.port}"}
        with serve(
            ["caddy", "run"],
            port,
            Path(folder),
            shared | settings | {"XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder},
        ):
            yield site + path, [first, second]
