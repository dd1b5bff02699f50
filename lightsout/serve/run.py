"""Starts the servers, and stops them leaving no kernel behind."""

import asyncio
import errno
import gc
import logging
import signal
import socket
import tempfile
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from lightsout.errors import InputError
from lightsout.serve.door import Door, make_room, room_for_connections
from lightsout.serve.options import Options
from lightsout.serve.player_kernel import start_log
from lightsout.serve.portal import portal_application
from lightsout.serve.server import GameServer
from lightsout.serve.zipped import zip_application

_LOOPBACK = "127.0.0.1"
_SWEEP_SECONDS = 1
_MAX_BODY = 2**20
_BACKLOG = 1024
# A browser opens six connections for the scripts, and would keep each, a file of ours, for minutes.
_KEEP_ALIVE_SECONDS = 10

_log = logging.getLogger(__name__)


def serve(options: Options, announce: Callable[[str], None]) -> None:
    """Serve until interrupted."""
    start_log()
    with tempfile.TemporaryDirectory(prefix="lightsout-") as folder, suppress(KeyboardInterrupt):
        asyncio.run(_serve(options, folder, announce))


async def _serve(options: Options, folder: str, announce: Callable[[str], None]) -> None:
    loop = asyncio.get_running_loop()
    sockets = _bind(options.host, options.port, "--port")
    url = f"{_origin(options.host, sockets)}{options.base_url}"
    lines, servers = [f"Lights Out is at {url}"], []

    if options.portal_port is not None:
        # The stand-in has no passwords, so it listens only where the game itself does.
        portal_sockets = _bind(options.host, options.portal_port, "--portal-port")
        origin = _origin(options.host, portal_sockets)
        portal = portal_application(url, Path(options.portal_database), bool(options.zip))
        servers.append((HTTPServer(portal, max_body_size=_MAX_BODY), portal_sockets))
        aliases = (origin, origin.replace(_LOOPBACK, "localhost"))
        options = replace(options, frame_ancestors=tuple({*options.frame_ancestors, *aliases}))
        url = f"{origin}/"
        lines.append(f"The local portal is at {url} (a stand-in, without passwords)")

    if options.zip:
        game, seats, application = None, 0, zip_application(Path(options.zip), options.base_url)
    else:
        seats, shortage = make_room(options.max_players)
        game = GameServer(replace(options, max_players=seats), folder)
        application = game.application()
        await game.games.open()
        lines += [shortage] if shortage else []
        gc.freeze()  # a full collection of all that is imported would stall every click
    door = Door(
        application,
        room=room_for_connections(seats),
        xheaders=True,
        max_body_size=_MAX_BODY,
        idle_connection_timeout=_KEEP_ALIVE_SECONDS,
        body_timeout=_KEEP_ALIVE_SECONDS,
    )
    servers.append((door, sockets))
    for server, its_sockets in servers:
        server.add_sockets(its_sockets)

    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has only KeyboardInterrupt
        loop.add_signal_handler(signal.SIGINT, stop.set)
        loop.add_signal_handler(signal.SIGTERM, stop.set)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            loop.add_signal_handler(signal.SIGHUP, stop.set)
    announce("\n".join([*lines, "Press Ctrl-C to stop."]))
    if options.open_browser:
        loop.run_in_executor(None, webbrowser.open, url)
    try:
        chores = (game.seats.sweep, game.levels.refresh) if game else ()
        await asyncio.gather(stop.wait(), *(repeat_until(stop, chore) for chore in chores))
    finally:
        for server, _ in servers:
            server.stop()
        if game:
            await game.games.close()
        for server, _ in servers:
            await server.close_all_connections()


async def repeat_until(stop: asyncio.Event, chore: Callable[[], Awaitable[None]]) -> None:
    """Do a chore each second. Its errors are logged, a run of the same one only once."""
    last_error = ""
    while not stop.is_set():
        try:
            await chore()
            last_error = ""
        except Exception as error:
            if repr(error) != last_error:
                _log.exception("A chore has failed, and will be tried again")
            last_error = repr(error)
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), _SWEEP_SECONDS)


def _bind(host: str, port: int, flag: str) -> list[socket.socket]:
    try:
        return bind_sockets(port, host, backlog=_BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"port {port} is already in use; choose another with {flag}") from None
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None


def _origin(host: str, sockets: list[socket.socket]) -> str:
    name = _LOOPBACK if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{sockets[0].getsockname()[1]}"
