"""Fits the seats, and the connections that are let in, to the system's limit on open files."""

import socket
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.netutil import add_accept_handler

from lightsout.errors import InputError

# A seat holds five: the websocket, and two for each of two lines to its kernel. The others are for
# the connections over which browsers fetch the page and its scripts.
FILES_A_SEAT = 8
SPARE_FILES = 128  # for the server itself, the kernels that are starting, and those turned away

_FILES_A_GAME, _FILES_OF_THE_SERVER = 5, 64  # of those two, what no such connection may take
_AMPLE = 10_240  # the most that every macOS grants


def make_room(seats: int) -> tuple[int, str]:
    """Raise the limit. Gives the seats that fit and, if they are fewer, a sentence that says so."""
    if sys.platform == "win32":
        return seats, ""
    import resource

    def limits() -> list[int]:
        both = resource.getrlimit(resource.RLIMIT_NOFILE)
        return [sys.maxsize if limit == resource.RLIM_INFINITY else limit for limit in both]

    needed, hard = SPARE_FILES + FILES_A_SEAT * seats, resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    for wanted in (_AMPLE, 2 * needed):
        now, most = limits()
        with suppress(ValueError, OverflowError, OSError):  # macOS has a ceiling of its own
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, min(wanted, most)), hard))
    limit = limits()[0]
    if limit >= needed:
        return seats, ""
    advice = f"Raise the hard limit (ulimit -Hn, or systemd's LimitNOFILE) to {needed:,}."
    if (fitting := (limit - SPARE_FILES) // FILES_A_SEAT) < 1:
        raise InputError(f"the limit of {limit} open files leaves room for no player. {advice}")
    shortage = f"Only {fitting:,} of the {seats:,} seats fit the limit of {limit:,} open files."
    return fitting, f"{shortage} {advice}"


def room_for_connections(seats: int) -> int:
    """How many connections, websockets aside, may be open while every seat is taken."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    if (limit := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) == resource.RLIM_INFINITY:
        return sys.maxsize
    return limit - _FILES_OF_THE_SERVER - _FILES_A_GAME * seats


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
