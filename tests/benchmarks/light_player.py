"""A simulated player that costs little, so that hundreds can share two cores with the server.

It says what a browser says, over a real websocket, but only searches the answers and parses none.
"""

import asyncio
import json
import re
import struct
import time
from urllib.parse import urlsplit

from jupyter_server.services.kernels.connection.base import serialize_msg_to_ws_v1

from tests.wire import BINARY

_RECEIVED = re.compile(rb'"received": ?\{"p": ?(\d+)')
_BINARY_FRAME, _PING, _PONG = 0x82, 0x89, 0x8A


async def fetch(url):
    """The whole reply, headers and all. HTTP/1.0 has no chunks to undo."""
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    try:
        writer.write(b"GET / HTTP/1.0\r\n\r\n")
        return await reader.read()
    finally:
        writer.close()


class LightPlayer(asyncio.Protocol):
    @classmethod
    async def join(cls, url, level):
        """A player who sees `level`, or None for one who got the full page."""
        page = await fetch(url)
        if b"<h1>Every seat is taken" in page:
            return None
        names = (b"kernelId", b"model_id")
        kernel, widget = (re.search(b'"%s": "([^"]+)"' % name, page)[1].decode() for name in names)
        address = urlsplit(url)
        _, self = await asyncio.get_running_loop().create_connection(
            lambda: cls(address.netloc, kernel, widget), address.hostname, address.port
        )
        await self._opened.wait()
        # As the widget manager does first.
        control = {"comm_id": "control", "target_name": "jupyter.widget.control", "data": {}}
        self._send("kernel_info_request", {})
        self._send("comm_open", control, {"version": "1.0.0"})
        self._send("comm_msg", {"comm_id": "control", "data": {"method": "request_states"}})
        self.say(type="hello", durable=True, link={"level": level})
        await self.answered()
        assert b"Moves: 0<" in self.screen
        return self

    def __init__(self, host, kernel, widget):
        self.kernel, self.screen = kernel, b""
        self.said, self.answered_at = 0, []  # the time of each message's answer
        self.clicks = []  # the place of each in `answered_at`
        self._host, self._widget, self._unread = host, widget, b""
        self._opened, self._up_to_date = asyncio.Event(), asyncio.Event()

    def connection_made(self, transport):
        self.transport = transport
        transport.write(
            f"GET /api/kernels/{self.kernel}/channels HTTP/1.1\r\nHost: {self._host}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
            f"Sec-WebSocket-Protocol: {BINARY[0]}\r\n\r\n".encode()
        )

    def data_received(self, data):
        data = self._unread + data
        if not self._opened.is_set() and b"\r\n\r\n" in data:
            data = data.partition(b"\r\n\r\n")[2]
            self._opened.set()
        while self._opened.is_set() and len(data) >= 2:
            start = {126: 4, 127: 10}.get(data[1], 2)
            end = start + (int.from_bytes(data[2:start]) if start > 2 else data[1])
            if len(data) < end:
                break
            self._hear(data[0], data[start:end])
            data = data[end:]
        self._unread = data

    def _hear(self, kind, message):
        if kind == _PING:
            self.transport.write(bytes([_PONG, 0x80 | len(message), 0, 0, 0, 0]) + message)
        elif found := _RECEIVED.search(message, 0, 1000):
            self.screen = message if b"Moves: " in message else self.screen
            self.answered_at += [time.perf_counter()] * (int(found[1]) - len(self.answered_at))
            if len(self.answered_at) == self.said:
                self._up_to_date.set()

    def _send(self, kind, content, metadata=None):
        header = {"msg_id": f"{self.said:032}", "msg_type": kind, "session": self.kernel}
        header |= {"username": "", "version": "5.3", "date": "2027-01-01T00:00:00.000Z"}
        parts = [json.dumps(part).encode() for part in (header, {}, metadata or {}, content)]
        message = serialize_msg_to_ws_v1(parts, "shell")
        # A mask of zeros leaves the message as it is.
        self.transport.write(struct.pack("!BBH4x", _BINARY_FRAME, 0xFE, len(message)) + message)

    def say(self, **body):
        self.said += 1
        self._up_to_date.clear()
        data = {"method": "custom", "content": {"client": "p", "number": self.said, "body": body}}
        self._send("comm_msg", {"comm_id": self._widget, "data": data})

    def click(self, key):
        self.clicks.append(self.said)
        self.say(type="act", key=key)

    async def answered(self):
        await self._up_to_date.wait()
