"""Simulated browser tabs, which send what real ones do. They draw nothing."""

import asyncio
import json
import random
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import aiohttp
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.BidiComponent_pb2 import BidiComponent
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from lmassume.ui.site import HOME, PAGES
from lmassume.ui.state import SLOTS, Change, Visit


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
    """On a page of the app, pressing these buttons in turn. It holds the state, as ui/static/browser.js does."""

    def __init__(self, url: str, address: str, buttons: Sequence[str] = (), files: Sequence[str] = ()) -> None:
        super().__init__(url)
        self.path, _, query = address.partition("?")
        self.page, self.buttons, self.files, self.turn = self.path or HOME, buttons, files, 0
        self.query = dict(parse_qsl(query))
        self.stored = {name: {"version": SLOTS[name].version} for name in PAGES[self.page].slots}
        self.serial, self.script = 0, ""
        # What the latest run showed, by the hash of each message.
        self.shown: dict[str, ForwardMsg] = {}

    async def join(self) -> None:
        await self.get(f"/{self.path}?{urlencode(self.query)}")
        await asyncio.gather(*map(self.get, self.files))
        await self.connect("/_stcore/stream", "streamlit")
        await self._run()
        if self.stored:  # A page with slots stays empty until it has been sent them.
            await self._send_visit()
        await self._settle()

    async def click(self) -> None:
        label, before = self.buttons[self.turn % len(self.buttons)], self._plots()
        items = (item for row in self._rows() for item in row.get("items", ()))
        if not self._apply(next((item.get("change") or [] for item in items if item["label"] == label), [])):
            raise RuntimeError(f"{self.page} has no button “{label}” that changes anything.")
        self.turn += 1
        await self._send_visit()
        await self._settle()
        if self._plots() in ([], before):
            raise RuntimeError(f"“{label}” brought no new plots to {self.page}.")

    def _components(self, name: str) -> list[BidiComponent]:
        found = (message.delta.new_element.bidi_component for message in self.shown.values())
        return [each for each in found if each.component_name == f"lmassume-{name}"]

    def _rows(self) -> list[dict[str, Any]]:
        return [json.loads(each.json) for each in self._components("controls")]

    def _plots(self) -> list[bytes]:
        return [each.bytes for each in self._components("gallery")]

    def _apply(self, change: Change) -> bool:
        """Returns whether the state is now different."""
        before = json.dumps([self.query, self.stored])
        for step, place, value in change:
            *parents, key = [place] if isinstance(place, str) else place
            holder: dict[str, Any] = self.stored if parents else self.query
            for parent in parents:
                holder = holder.setdefault(parent, {})
            if step == "once":
                value = holder.get(key, value)
            elif step == "step":  # From a seed of its own, which no other student has brought into a cache.
                value = self.clicks = self.clicks + value[1]
            elif step == "merge":
                value = list({entry["id"]: entry for entry in [*holder.get(key, ()), *value]}.values())
            elif step != "put":
                raise NotImplementedError(f"A simulated tab cannot take the step “{step}”.")
            if value is None or (value == "" and not parents):
                holder.pop(key, None)
            else:
                holder[key] = value if parents else str(value)
        return before != json.dumps([self.query, self.stored])

    async def _settle(self) -> None:
        """A page can ask for changes of its own, such as recording a mark, and each costs another run."""
        while self._apply([step for row in self._rows() for step in row.get("settle", ())]):
            await self._send_visit()

    async def _send_visit(self) -> None:
        self.serial += 1
        visit = vars(Visit(self.page, self.query, self.stored, self.serial))
        await self._run(WidgetState(id=self._components("shell")[0].id, json_value=json.dumps({"visit": visit})))

    async def _run(self, *widgets: WidgetState) -> None:
        request, earlier = BackMsg(), self.shown
        run, self.shown = request.rerun_script, {}
        run.page_name, run.page_script_hash = "" if self.script else self.path, self.script
        run.query_string, run.context_info.url = urlencode(self.query), f"{self.url}/{self.path}"
        run.widget_states.widgets.extend(widgets)
        run.cached_message_hashes.extend(key for key, message in earlier.items() if message.metadata.cacheable)
        await self.socket.send_bytes(request.SerializeToString())
        while not (message := ForwardMsg.FromString(await self.inbox.get())).HasField("script_finished"):
            if message.delta.new_element.HasField("exception"):
                raise RuntimeError(f"{self.page} raised an exception, which the server has logged.")
            if message.HasField("new_session"):
                self.script = message.new_session.page_script_hash
            elif message.ref_hash:
                self.shown[message.ref_hash] = earlier[message.ref_hash]
            elif message.HasField("delta"):
                self.shown[message.hash] = message
        if {"serial": self.serial, "page": self.page, "finished": True} not in self._rows():
            raise RuntimeError(f"The server did not show the state that {self.page} sent.")


class LabTab(PageTab):
    """A click is timed to the arrival of its frames, although a real tab has fetched them ahead."""

    def __init__(self, url: str, query: str, files: Sequence[str] = ()) -> None:
        super().__init__(url, f"?{query}", files=files)

    async def join(self) -> None:
        await super().join()
        await self.click()

    async def click(self) -> None:
        self.clicks += 1
        if self.socket.closed:
            raise ConnectionError("The session was lost.")
        if await self.get(f"/lab/frames?{urlencode(self.query)}&seed={self.clicks}") < 10_000:
            raise RuntimeError("The reply held no plots.")
        if not self.turn:
            self.turn = await self.get(f"/lab/verdicts?{urlencode(self.query)}")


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
