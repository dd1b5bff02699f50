"""Fits the seats, and the connections that are let in, to the system's limit on open files."""

import socket
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.netutil import add_accept_handler
from tornado.web import Application

from lightsout.errors import InputError
from lightsout.formats.files import MIB

# A game holds up to five: its websocket, and two for each line to its kernel, of which a start has
# two. The others are for the connections over which browsers fetch the page and its scripts.
FILES_A_SEAT = 8
SPARE_FILES = 128  # for the server itself, the kernels that are starting, and those turned away

_FILES_A_GAME, _FILES_OF_THE_SERVER = 5, 64  # of those two, what no such connection may take
_AMPLE = 10_240  # the most that every macOS grants
# A browser opens six connections for the scripts, and would keep each, a file of ours, for minutes.
_KEEP_ALIVE_SECONDS = 10


def make_room(seats: int) -> tuple[int, str]:
    """Raise the limit. Gives the seats that fit and, if they are fewer, a sentence that says so."""
    needed = SPARE_FILES + FILES_A_SEAT * seats
    if (limit := _limit(_AMPLE, 2 * needed)) >= needed:
        return seats, ""
    advice = f"Raise the hard limit (ulimit -Hn, or systemd's LimitNOFILE) to {needed:,}."
    if (fitting := (limit - SPARE_FILES) // FILES_A_SEAT) < 1:
        raise InputError(f"the limit of {limit} open files leaves room for no player. {advice}")
    shortage = f"Only {fitting:,} of the {seats:,} seats fit the limit of {limit:,} open files."
    return fitting, f"{shortage} {advice}"


def _limit(*wishes: int) -> int:
    """The limit on open files, once it has been raised as far toward each wish as it can be."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    limit, most = (sys.maxsize if n == resource.RLIM_INFINITY else n for n in (soft, hard))
    for wanted in (min(wish, most) for wish in wishes if wish > limit):
        with suppress(ValueError, OverflowError, OSError):  # macOS has a ceiling of its own
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            limit = wanted
    return limit


class Door(HTTPServer):
    """Holds only as many connections as leave files for `seats` games; the rest wait in a queue.

    Tornado's own server would take every file that the games need, and then log each failure to
    accept one more, thousands of times a second.
    """

    def initialize(self, application: Application, seats: int) -> None:  # type: ignore[override]
        super().initialize(
            application,
            xheaders=True,
            max_body_size=MIB,
            idle_connection_timeout=_KEEP_ALIVE_SECONDS,
            body_timeout=_KEEP_ALIVE_SECONDS,
        )
        self._room = _limit() - _FILES_OF_THE_SERVER - _FILES_A_GAME * seats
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
        self._room -= 1
        if self._room <= 0:
            self._shut()
        self.handle_stream(IOStream(connection), address)
