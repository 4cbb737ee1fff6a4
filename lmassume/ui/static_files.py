"""Scripts and styles, compressed once and cached by the browser for good."""

import gzip
import hashlib
from functools import cache, lru_cache
from pathlib import Path

import anyio
import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

OWN = Path(__file__).parent / "static"
_TYPES = {".js": "text/javascript", ".css": "text/css"}


def base_path() -> str:
    """Such as "/stats101", or empty. Streamlit does not put it before custom routes."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


@cache
def folder_url() -> str:
    """It changes whenever a file in it does."""
    contents = b"".join(path.read_bytes() for path in sorted(OWN.iterdir()))
    return f"{base_path()}/lmassume/{hashlib.sha256(contents).hexdigest()[:10]}"


@cache
def _files() -> dict[str, Path]:
    # Streamlit sends its own bundles uncompressed, which a hall's wireless network cannot afford.
    bundles = Path(st.__file__).parent / "static"
    theirs = (path for path in (bundles / "static").glob("*/*") if path.suffix in _TYPES)
    return {f"{base_path()}/{path.relative_to(bundles).as_posix()}": path for path in theirs} | {
        f"{folder_url()}/{path.name}": path for path in OWN.iterdir()
    }


@lru_cache(maxsize=512)
def _body(path: Path, compressed: bool) -> bytes:
    return gzip.compress(path.read_bytes(), 4) if compressed else path.read_bytes()


class StaticFiles:
    """ASGI middleware. Only the files listed at start-up are ever served."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.reading = app, anyio.CapacityLimiter(2)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = _files().get(scope["path"]) if scope["type"] == "http" and scope["method"] == "GET" else None
        if path is None:
            await self.app(scope, receive, send)
            return
        compressed = "gzip" in Headers(scope=scope).get("accept-encoding", "")
        body = await anyio.to_thread.run_sync(_body, path, compressed, limiter=self.reading)
        headers = {"Cache-Control": "public, immutable, max-age=31536000", "Vary": "Accept-Encoding"}
        headers |= {"Content-Encoding": "gzip"} if compressed else {}
        await Response(body, headers=headers, media_type=_TYPES[path.suffix])(scope, receive, send)
