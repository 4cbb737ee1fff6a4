"""Simulated browser tabs, which send what real ones do. They draw nothing."""

import asyncio
import json
import random
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import aiohttp
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class Tab:
    def __init__(self, url: str) -> None:
        if urlsplit(url).hostname != "127.0.0.1":
            raise ValueError("A load run is for a server on this machine.")
        self.url, self.clicks = url, random.randrange(10**9)  # Each student asks for samples of their own.
        # A browser's six connections, and its cookies. Unpacking the files would only load the machine under test.
        self.web = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=7, keepalive_timeout=4),
            cookie_jar=aiohttp.CookieJar(unsafe=True),
            raise_for_status=True,
            auto_decompress=False,
        )

    async def join(self) -> None:
        raise NotImplementedError

    async def click(self) -> None:
        raise NotImplementedError

    async def connect(self, path: str, *protocols: str) -> None:
        """Like a browser, it reads all the time: a socket that answers no pings is closed."""
        self.socket = await self.web.ws_connect(self.url + path, protocols=protocols, max_msg_size=0)
        self.inbox: asyncio.Queue[Any] = asyncio.Queue()

        async def read() -> None:
            async for message in self.socket:
                self.inbox.put_nowait(message.data)

        self.reading = asyncio.create_task(read())

    async def get(self, path: str) -> int:
        async with self.web.get(self.url + path) as response:
            return len(await response.read())


class PageTab(Tab):
    """On a Streamlit page, pressing these buttons in turn."""

    def __init__(self, url: str, page: str, buttons: Sequence[str] = (), files: Sequence[str] = ()) -> None:
        super().__init__(url)
        self.page, self.buttons, self.files, self.turn = page, buttons, files, 0
        self.widgets: dict[str, tuple[str, str]] = {}

    async def join(self) -> None:
        await self.get("/")
        await asyncio.gather(*map(self.get, self.files))
        await self.connect("/_stcore/stream", "streamlit")
        await self._run(BackMsg())

    async def click(self) -> None:
        request = BackMsg()
        widget, request.rerun_script.fragment_id = self.widgets[self.buttons[self.turn % len(self.buttons)]]
        request.rerun_script.widget_states.widgets.add(id=widget, trigger_value=True)
        self.turn += 1
        await self._run(request)

    async def _run(self, request: BackMsg) -> None:
        request.rerun_script.page_name, _, request.rerun_script.query_string = self.page.partition("?")
        await self.socket.send_bytes(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.inbox.get())
            element = message.delta.new_element
            if element.HasField("exception"):
                raise RuntimeError(f"{self.page} raised {element.exception.type}")
            if element.HasField("button"):
                self.widgets[element.button.label] = element.button.id, message.delta.fragment_id
            if message.HasField("page_info_changed"):
                self.page = f"{request.rerun_script.page_name}?{message.page_info_changed.query_string}"
            if message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return


class LabTab(PageTab):
    """A click is timed to the arrival of its frames, although a real tab has fetched them ahead."""

    def __init__(self, url: str, query: str, files: Sequence[str] = ()) -> None:
        super().__init__(url, f"?{query}", files=files)
        self.query = query

    async def join(self) -> None:
        await super().join()
        await self.click()

    async def click(self) -> None:
        self.clicks += 1
        if self.socket.closed:
            raise ConnectionError("The session was lost.")
        if await self.get(f"/lab/frames?{self.query}&seed={self.clicks}") < 10_000:
            raise RuntimeError("The reply held no plots.")
        if not self.turn:
            self.turn = await self.get(f"/lab/verdicts?{self.query}")


class ShinyTab(Tab):
    async def join(self) -> None:
        await self.connect("/websocket/")
        inputs: dict[str, object] = {"scenario": "Heteroscedastic", "severity": 0.5, "new_sample:shiny.action": 0}
        inputs |= {".clientdata_pixelratio": 1, ".clientdata_output_coefficients_hidden": False}
        for plot, height in (("fit", 280), ("diagnostics", 560)):
            sizes = {"width": 1250, "height": height, "hidden": False}
            inputs |= {f".clientdata_output_{plot}_{key}": value for key, value in sizes.items()}
        self.clicks = 0
        await self._ask("init", inputs)

    async def click(self) -> None:
        self.clicks += 1
        await self._ask("update", {"new_sample:shiny.action": self.clicks})

    async def _ask(self, method: str, data: dict[str, object]) -> None:
        await self.socket.send_str(json.dumps({"method": method, "data": data}))
        while "diagnostics" not in ((reply := json.loads(await self.inbox.get())).get("values") or {}):
            if reply.get("errors"):
                raise RuntimeError(str(reply["errors"]))
