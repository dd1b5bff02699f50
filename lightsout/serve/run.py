"""Starts the servers, and stops them leaving no kernel behind."""

import asyncio
import errno
import signal
import socket
import tempfile
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from lightsout.errors import InputError
from lightsout.serve.handlers import SocketHandler
from lightsout.serve.kernels import CAN_FORK, WARM_PARENT
from lightsout.serve.options import Options
from lightsout.serve.portal import portal_application
from lightsout.serve.server import GameServer
from lightsout.serve.zipped import zip_application

_LOOPBACK = "127.0.0.1"
_SWEEP_SECONDS = 1
_MAX_BODY = 2**20


def serve(options: Options, announce: Callable[[str], None]) -> None:
    """Serve until interrupted."""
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
        game, application = None, zip_application(Path(options.zip), options.base_url)
    else:
        game = GameServer(options, folder)
        if CAN_FORK:
            await WARM_PARENT.start()
        application = game.application(loop=loop)
    servers.append((HTTPServer(application, max_body_size=_MAX_BODY, xheaders=True), sockets))
    for server, its_sockets in servers:
        server.add_sockets(its_sockets)

    stop = asyncio.Event()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        with suppress(AttributeError, NotImplementedError):  # Windows has only KeyboardInterrupt
            loop.add_signal_handler(getattr(signal, name), stop.set)
    announce("\n".join([*lines, "Press Ctrl-C to stop."]))
    if options.open_browser:
        loop.run_in_executor(None, webbrowser.open, url)
    try:
        await (_sweep_until(stop, game) if game else stop.wait())
    finally:
        for server, _ in servers:
            server.stop()
        if game:
            await game.kernel_manager.shutdown_all(now=True)
        await WARM_PARENT.stop()


async def _sweep_until(stop: asyncio.Event, game: GameServer) -> None:
    while not stop.is_set():
        await game.seats.sweep()
        for orphan in list(SocketHandler.open_sockets):
            if orphan.kernel_id not in game.kernel_manager:
                orphan.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), _SWEEP_SECONDS)


def _bind(host: str, port: int, flag: str) -> list[socket.socket]:
    try:
        return bind_sockets(port, host)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"port {port} is already in use; choose another with {flag}") from None
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None


def _origin(host: str, sockets: list[socket.socket]) -> str:
    name = _LOOPBACK if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{sockets[0].getsockname()[1]}"
