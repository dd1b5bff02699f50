"""Lets connections in only as fast as the limit on open files allows."""

import socket
from collections.abc import Callable, Iterable
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.netutil import add_accept_handler


class Door(HTTPServer):
    """Holds at most `room` connections, websockets aside; the rest wait in the system's queue.

    Tornado's own server would take every file that the games need, and then log each failure to
    accept one more, thousands of times a second.
    """

    def initialize(self, *arguments: Any, room: int, **options: Any) -> None:  # type: ignore[override]
        super().initialize(*arguments, **options)
        self._room = room
        self._listeners: list[socket.socket] = []
        self._stop_accepting: list[Callable[[], None]] = []

    def add_sockets(self, sockets: Iterable[socket.socket]) -> None:
        self._shut()
        self._listeners += sockets
        self._open()

    def stop(self) -> None:
        self._shut()
        while self._listeners:
            self._listeners.pop().close()

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        self._room -= 1
        if self._room <= 0:
            self._shut()
        super().handle_stream(stream, address)

    def on_close(self, server_conn: object) -> None:
        """A connection has closed, or has become a websocket."""
        super().on_close(server_conn)
        self._room += 1
        if not self._stop_accepting:
            self._open()

    def _open(self) -> None:
        self._stop_accepting = [add_accept_handler(one, self._accept) for one in self._listeners]

    def _shut(self) -> None:
        while self._stop_accepting:
            self._stop_accepting.pop()()

    def _accept(self, connection: socket.socket, address: tuple[Any, ...]) -> None:
        self.handle_stream(IOStream(connection), address)
