"""A player with no browser: it loads the page and talks to its kernel over the real websocket."""

import asyncio
import json
import re
import uuid

from jupyter_server.services.kernels.connection.base import (
    deserialize_binary_message,
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)
from tornado.httpclient import AsyncHTTPClient
from websockets.asyncio.client import connect

BINARY, JSON = ["v1.kernel.websocket.jupyter.org"], None  # browsers speak the first


class TurnedAway(Exception):
    """The full page has taken the place of the first screen."""


class WirePlayer:
    @classmethod
    async def join(cls, url, protocol=BINARY):
        self = cls()
        page = (await AsyncHTTPClient().fetch(url, request_timeout=120)).body.decode()
        if "<h1>Every seat is taken" in page:
            raise TurnedAway(page)
        self.kernel_id = re.search(r'"kernelId": "([^"]+)"', page)[1]
        self.widget_id = re.search(r'"model_id": "([^"]+)"', page)[1]
        self.url, self.number, self.html, self.heard = url, 0, "", set()
        self.session = uuid.uuid4().hex
        address = f"ws{url[4:]}api/kernels/{self.kernel_id}/channels?session_id={self.session}"
        self.socket = await connect(
            address, subprotocols=protocol, proxy=None, compression=None, max_size=None
        )
        return self

    async def send(self, kind, content, channel="shell", metadata=None):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": self.session}
        header |= {"username": "", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": metadata or {}}
        message["content"] = content
        if self.socket.subprotocol:
            parts = [json.dumps(part).encode() for part in message.values()]
            await self.socket.send(serialize_msg_to_ws_v1(parts, channel))
        else:
            await self.socket.send(json.dumps(message | {"channel": channel}))

    def _read(self, raw):
        """A message's type and content."""
        if self.socket.subprotocol:
            header, _, _, content = deserialize_msg_from_ws_v1(raw)[1][:4]
            return json.loads(header)["msg_type"], json.loads(content)
        message = deserialize_binary_message(raw) if isinstance(raw, bytes) else json.loads(raw)
        return message["header"]["msg_type"], message["content"]

    async def say(self, **body):
        """Send one message of the game, and wait for the frame that answers it."""
        self.number += 1
        content = {"client": self.session, "number": self.number, "body": body}
        data = {"method": "custom", "content": content}
        await self.send("comm_msg", {"comm_id": self.widget_id, "data": data})
        async with asyncio.timeout(60):
            async for raw in self.socket:
                kind, content = self._read(raw)
                self.heard.add(kind)
                frame = content.get("data", {}).get("content", {})
                if "received" not in frame:
                    continue
                self.html = frame["html"] or self.html
                if frame["received"].get(self.session) == self.number:
                    return

    async def hello(self, **link):
        await self.say(type="hello", durable=True, link=link)

    async def act(self, key):
        await self.say(type="act", key=key)

    async def leave(self):
        await self.socket.close()
        address = f"{self.url}voila/api/shutdown/{self.kernel_id}"
        await AsyncHTTPClient().fetch(address, method="POST", body="", request_timeout=120)
