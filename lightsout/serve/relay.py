"""Carries messages between a player's websocket and their kernel."""

import json
import re
import struct
from contextlib import suppress

import msgspec
import zmq
from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_binary_message,
    serialize_msg_to_ws_v1,
)
from tornado.ioloop import IOLoop
from tornado.iostream import StreamBufferFullError, StreamClosedError
from tornado.web import HTTPError
from tornado.websocket import WebSocketHandler

from lightsout.serve.player_kernel import address
from lightsout.serve.seats import Seat

MAX_UNREAD = 2**22  # bytes that may wait for a client before it is dropped

_BINARY = "v1.kernel.websocket.jupyter.org"  # what browsers speak; without it, messages are JSON
_PARTS = ("header", "parent_header", "metadata", "content")
_TEXT_FRAME, _BINARY_FRAME = 0x81, 0x82
_READABLE = int(zmq.POLLIN)
_MAX_PARTS = 64
_MAX_WAITING = 256  # messages for a kernel. The page sends again what goes unanswered.
_INPUT = re.compile(rb'"(act|visit)"')


class SocketHandler(WebSocketHandler):
    """Jupyter's handler opens four lines to a kernel, and spends more on a click than the game."""

    _line: "zmq.Socket[bytes] | None" = None

    def prepare(self) -> None:
        if not (seat := self.settings["seats"].occupied.get(*self.path_args)):
            raise HTTPError(404)
        self._seat: Seat = seat

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        return _BINARY if _BINARY in subprotocols else None

    def open(self, *_path: str, **_named: str) -> None:
        kernel = self._seat.kernel
        if self._seat.id not in self.settings["seats"].occupied:
            self.close()
            return
        self.set_nodelay(True)  # Nagle's algorithm would hold each small reply back for 40 ms
        assert self.ws_connection and self.ws_connection.stream
        self._stream = self.ws_connection.stream
        self._stream.max_write_buffer_size = MAX_UNREAD
        self._line = line = zmq.Socket(kernel.context, zmq.DEALER)
        line.linger, line.sndhwm = 0, _MAX_WAITING
        self._key: bytes = kernel.session.key
        line.connect(address(kernel.get_connection_info(), "shell"))
        IOLoop.current().add_handler(line.fileno(), self._pass_answers, IOLoop.READ)
        self._seat.connect(self._hang_up)

    def on_message(self, message: str | bytes) -> None:
        if not self._line or not (parts := self._parts(message)):
            return
        request = msgspec.msgpack.encode(parts)
        # Only input counts: a page also talks by itself, as when it retries a failing portal.
        if _INPUT.search(request):
            self._seat.keep()
        with suppress(zmq.Again):
            self._line.send(self._key + request, zmq.NOBLOCK)
        self._pass_answers()  # sending can swallow the signal that an answer has come

    def on_close(self) -> None:
        if line := self._line:
            self._line = None
            IOLoop.current().remove_handler(line.fileno())
            line.close()
            self._seat.disconnect(self._hang_up)

    def _hang_up(self) -> None:
        self.on_close()  # at once, since a client that has stopped reading will not say goodbye
        self.close()

    def _parts(self, message: str | bytes) -> list[bytes]:
        """A message's header, parent header, metadata, content and buffers; none for junk."""
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            if isinstance(message, str):
                fields = json.loads(message)
                return [json.dumps(fields[name]).encode() for name in _PARTS]
            if int.from_bytes(message[:8], "little") <= _MAX_PARTS:
                return list(deserialize_msg_from_ws_v1(message)[1])
        return []

    def _pass_answers(self, *_event: object) -> None:
        """An answer goes out in one write. `write_message` would make a task for each message."""
        while self._line and int(self._line.getsockopt(zmq.EVENTS)) & _READABLE:
            messages = msgspec.msgpack.decode(self._line.recv())
            try:
                self._stream.write(b"".join(self._frame(*message) for message in messages))
            except (StreamClosedError, StreamBufferFullError):
                self.on_close()
                self._stream.close()

    def _frame(self, channel: str, parts: list[bytes]) -> bytes:
        if self.selected_subprotocol:
            return _framed(_BINARY_FRAME, serialize_msg_to_ws_v1(parts, channel))
        message = dict(zip(_PARTS, map(json.loads, parts), strict=False))
        message |= {"channel": channel, "buffers": parts[len(_PARTS) :]}
        if message["buffers"]:
            return _framed(_BINARY_FRAME, serialize_binary_message(message))
        return _framed(_TEXT_FRAME, json.dumps(message).encode())


def _framed(kind: int, data: bytes) -> bytes:
    """A whole message as a server sends it (RFC 6455, 5.2)."""
    if len(data) < 126:
        return struct.pack("!BB", kind, len(data)) + data
    if len(data) < 2**16:
        return struct.pack("!BBH", kind, 126, len(data)) + data
    return struct.pack("!BBQ", kind, 127, len(data)) + data
