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
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application

from lightsout.errors import InputError
from lightsout.formats.files import MIB
from lightsout.mesa.sdk import sdk_source
from lightsout.serve import start_log
from lightsout.serve.door import Door, make_room
from lightsout.serve.levels import ServedLevels
from lightsout.serve.options import Options
from lightsout.serve.portal import portal_application
from lightsout.serve.web import FileHandler, Redirect, application

MAX_UNPACKED = 500 * MIB

_LOOPBACK = "127.0.0.1"
_CHORE_SECONDS = 1
_BACKLOG = 1024


def serve(options: Options, announce: Callable[[str], None]) -> None:
    """Serve until interrupted."""

    async def run() -> None:
        async with AsyncExitStack() as stack:
            url, lines = await _start(options, Path(folder), stack)
            loop, stop = asyncio.get_running_loop(), asyncio.Event()
            with suppress(NotImplementedError):  # Windows has only KeyboardInterrupt
                loop.add_signal_handler(signal.SIGINT, stop.set)
                loop.add_signal_handler(signal.SIGTERM, stop.set)
                if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
                    loop.add_signal_handler(signal.SIGHUP, stop.set)
            announce("\n".join([*filter(None, lines), "Press Ctrl-C to stop."]))
            if options.open_browser:
                loop.run_in_executor(None, webbrowser.open, url)
            await stop.wait()

    start_log()
    with tempfile.TemporaryDirectory(prefix="lightsout-") as folder, suppress(KeyboardInterrupt):
        asyncio.run(run())


async def _start(options: Options, folder: Path, stack: AsyncExitStack) -> tuple[str, list[str]]:
    """Gives the address to open, and the lines to announce. Closing `stack` stops everything."""
    sockets = _bind(options.host, options.port, "--port")
    url = f"{_origin(options.host, sockets)}{options.base_url}"
    lines = [f"Lights Out is at {url}"]
    servers: dict[HTTPServer, list[socket.socket]] = {}

    if options.portal_port is not None:
        # The stand-in has no passwords, so it listens only where the game itself does.
        portal_sockets = _bind(options.host, options.portal_port, "--portal-port")
        origin = _origin(options.host, portal_sockets)
        portal = portal_application(url, options.portal_database, bool(options.zip))
        servers[HTTPServer(portal, max_body_size=MIB)] = portal_sockets
        aliases = (origin, origin.replace(_LOOPBACK, "localhost"))
        options = replace(options, frame_ancestors=tuple({*options.frame_ancestors, *aliases}))
        url = f"{origin}/"
        lines.append(f"The local portal is at {url} (a stand-in, without passwords)")

    @stack.push_async_callback
    async def hang_up() -> None:
        await asyncio.gather(*(server.close_all_connections() for server in servers))

    if options.zip:
        servers[Door(_zip_application(options.zip, options.base_url), seats=0)] = sockets
    else:
        limit, shortage = make_room(options.max_players)
        lines.append(shortage)
        game = await _open_game(replace(options, max_players=limit), folder, stack)
        servers[Door(game, seats=limit)] = sockets

    for server, its_sockets in servers.items():
        server.add_sockets(its_sockets)
        stack.callback(server.stop)
    return url, lines


async def _open_game(options: Options, folder: Path, stack: AsyncExitStack) -> Application:
    """Get ready for the first visitor. Raises InputError if a file of the game is faulty."""
    # A zip does without Jupyter, whose import is most of a start.
    from lightsout.serve.kernels import CAN_FORK, WARM_PARENT
    from lightsout.serve.routes import game_application
    from lightsout.serve.seats import Seats
    from lightsout.serve.server import GameServer

    sdk_source()
    voila = GameServer(options.base_url, folder)
    warming = asyncio.create_task(WARM_PARENT.start() if CAN_FORK else asyncio.sleep(0))
    stack.push_async_callback(WARM_PARENT.stop)
    try:
        levels = await asyncio.to_thread(ServedLevels, options.settings, folder)
        await voila.renderer.initialize()
    except Exception:
        warming.cancel()
        await asyncio.wait([warming])
        raise
    await warming
    seats = Seats(voila.start_game, levels, options.max_players, options.idle_seconds)
    stack.push_async_callback(seats.close)
    for chore in (seats.sweep, levels.refresh):
        stack.callback(asyncio.create_task(repeat(chore)).cancel)
    gc.freeze()  # a full collection of all that is imported would stall every click
    return game_application(options, seats, voila)


async def repeat(chore: Callable[[], Awaitable[None]]) -> None:
    """Do a chore each second. Its errors are logged, a run of the same one only once."""
    last_error = ""
    while True:
        try:
            await chore()
            last_error = ""
        except Exception as error:
            if repr(error) != last_error:
                logging.getLogger(__name__).exception("A chore has failed, and will be tried again")
            last_error = repr(error)
        await asyncio.sleep(_CHORE_SECONDS)


def _zip_application(path: Path, base_url: str) -> Application:
    """Serves an export as a plain file host would, so that it can be tried before it goes out."""
    try:
        with ZipFile(path) as archive:
            if "index.html" not in archive.namelist():
                raise InputError(f"{path}: there is no index.html at the top of the zip")
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise InputError(f"{path}: it unpacks past the limit of {MAX_UNPACKED // MIB} MiB")
            files = {name: archive.read(name) for name in archive.namelist()}
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (BadZipFile, RuntimeError, ZlibError) as error:
        raise InputError(f"{path}: this is not a zip from `lightsout export`: {error}") from None
    home = ("/", Redirect, {"url": base_url, "permanent": False})
    return application([(f"{base_url}(.*)", FileHandler, {"read": files.get}), home])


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
