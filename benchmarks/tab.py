"""A browser tab without the browser: it opens a Streamlit session, and then posts as assets/link.js does."""

import asyncio
import json
import secrets
from http.client import HTTPConnection
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

import bn_core as bn
from bn_core.document import Document
from bn_ui.autosave import Mirror
from bn_ui.history import History, opened
from bn_ui.workspace import Workspace


class Tab:
    def __init__(self, port: int) -> None:
        self._port, self._client, self._counter = port, secrets.token_hex(6), 0
        self.message: dict[str, Any] = {"number": 0}

    async def open(self, page: str, net: bn.Network) -> "Tab":
        """Come back to a page with `net` in the autosave."""
        address = f"ws://localhost:{self._port}/_stcore/stream"
        self._socket = await connect(address, max_size=None, max_queue=None, ping_interval=None, proxy=None)
        self._run = BackMsg()
        self._run.rerun_script.page_name = "" if page == "model" else page
        await self._rerun()
        record = Mirror().update(Workspace(History((opened(Document(net)),))), 1, 0)
        await self._post(outbox=[], record=record, applied=0)
        return self

    async def send(self, *operation: Any) -> dict[str, Any]:
        """Send an operation, and return the view that answers it."""
        self._counter += 1
        await self._post(outbox=[[self._counter, operation, False]])
        return self.message["view"]

    async def close(self) -> None:
        await self._post(left=True, outbox=[])
        await self._socket.close()

    async def _rerun(self) -> None:
        await self._socket.send(self._run.SerializeToString())
        while True:
            element = ForwardMsg.FromString(await self._socket.recv(decode=False)).delta.new_element
            if element.HasField("exception"):
                raise RuntimeError(element.exception.message)
            if element.bidi_component.id.endswith("board"):
                self._session = json.loads(element.bidi_component.json)["session"]
                return

    async def _post(self, **post: Any) -> None:
        def exchange() -> dict[str, Any]:
            connection = HTTPConnection("localhost", self._port)
            body = json.dumps(post | {"client": self._client, "received": self.message["number"]}).encode()
            connection.request("POST", "/exchange", body, {"Beliefboard-Session": self._session, "Connection": "close"})
            return json.load(connection.getresponse())

        self.message = await asyncio.to_thread(exchange)
        if self.message.get("reframe"):
            await self._rerun()
            await self._post(outbox=[])
