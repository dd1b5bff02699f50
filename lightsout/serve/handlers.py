"""The server's routes: the page, its kernel's socket, scripts, and nothing else."""

import gzip
import mimetypes
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, ClassVar

from jupyter_server.services.kernels.websocket import KernelWebsocketHandler
from tornado.web import HTTPError, RequestHandler
from voila.tornado.handler import TornadoVoilaHandler

from lightsout.i18n import _, speaking
from lightsout.mesa.sdk import sdk_source
from lightsout.serve.languages import language_of, words_files
from lightsout.ui.hosts.first_screen import first_screen, page_top, splash, words_swapper
from lightsout.ui.hosts.page_texts import FULL, NOT_FOUND, TITLE
from lightsout.ui.runtime.markup import Html, tag

RETRY_SECONDS = 5

_INPUT = re.compile(rb'"(act|visit)"')


# The hosted shell (see export/shell.py) shows its frame only once it has heard this.
_GREETING = tag("script", Html('parent === window || parent.postMessage("lights-out:here", "*")'))


@cache
def game_page_top(base_url: str, language: str) -> str:
    """All of the page that needs no kernel. Voilà's template has the rest."""
    with speaking(language):
        screen = first_screen("voila", words_files(base_url), sdk=f"{base_url}sdk.js")
        return page_top(_(TITLE), _GREETING) + screen


def show_notice(
    handler: RequestHandler, status: int, title: str, text: str, retry: int = 0
) -> None:
    """`title` and `text` come from `page_texts`."""
    reload = tag("script", Html(f"setTimeout(() => location.reload(), {1000 * retry})"))
    with speaking(language_of(handler)):
        top = page_top(_(title), (_GREETING, reload) if retry else None)
        body = splash(_(title), tag("p", _(text)), role="main")
        swapper = words_swapper(words_files(handler.settings["base_url"]))
    handler.set_status(status)
    handler.set_header("Cache-Control", "no-store")
    handler.finish(top + body.text + swapper.text)


class PageHandler(TornadoVoilaHandler):  # type: ignore[misc]
    """Each visit starts a kernel, if a seat is free."""

    async def get(self) -> None:
        seats = self.settings["seats"]
        if seats.taken >= seats.limit:
            self.set_header("Retry-After", RETRY_SECONDS)
            show_notice(self, 503, *FULL, RETRY_SECONDS)
            return
        pieces = self.get_generator()
        self.set_header("Cache-Control", "no-store")
        with seats.held():
            self.write(game_page_top(self.base_url, language_of(self)))
            await self.flush()
            self.write(await anext(pieces))
        # Whatever has piled up goes out as soon as the page has to wait for its kernel.
        flush = self.settings["loop"].call_later(0.005, self.flush)
        try:
            async for piece in pieces:
                self.write(piece)
        finally:
            flush.cancel()


class SocketHandler(KernelWebsocketHandler):
    """Jupyter's handler, not Voilà's, which hangs the server if a client speaks the JSON protocol.

    All that Voilà's adds is to hide the notebook's source, and ours is no secret.
    """

    open_sockets: ClassVar[set["SocketHandler"]] = set()

    async def open(self, kernel_id: str) -> None:
        # Nagle's algorithm would hold each small reply back for 40 ms.
        self.set_nodelay(True)
        self.open_sockets.add(self)
        self.settings["seats"].connected(kernel_id)
        await super().open(kernel_id)  # type: ignore[no-untyped-call]

    def on_message(self, message: str | bytes) -> None:
        # Only input counts: a page also talks by itself, as when it retries a failing portal.
        if _INPUT.search(message if isinstance(message, bytes) else message.encode()):
            self.settings["seats"].active(self.kernel_id)
        super().on_message(message)  # type: ignore[no-untyped-call]

    def on_close(self) -> None:
        if self in self.open_sockets:
            self.open_sockets.remove(self)
            self.settings["seats"].disconnected(self.kernel_id)
        super().on_close()  # type: ignore[no-untyped-call]

    def write_error(self, status_code: int, **_context: Any) -> None:
        """Jupyter's error page needs files that are not served here."""
        self.finish()


class KernelHandler(RequestHandler):
    """Tells a page whether its kernel is still there."""

    def get(self, kernel_id: str) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write(self.settings["kernel_manager"].kernel_model(kernel_id))


class LeaveHandler(RequestHandler):
    """Frees a kernel when its page closes.

    Knowing the kernel's random id is the proof of ownership. Voilà asks for an XSRF cookie too,
    which a page framed by another site cannot keep; each of its reloads would leak a kernel.
    """

    async def post(self, kernel_id: str) -> None:
        with suppress(KeyError, HTTPError):
            await self.settings["kernel_manager"].shutdown_kernel(kernel_id, now=True)
        self.set_status(204)


class AssetHandler(RequestHandler):
    """Voilà's and the widgets' scripts, compressed once and not again for every visitor."""

    def initialize(self, roots: Sequence[str]) -> None:
        self._roots = [Path(root).absolute() for root in roots]

    def get(self, name: str) -> None:
        if ".." in name or "\\" in name or name.startswith("/"):
            raise HTTPError(404)
        with suppress(OSError, ValueError):
            for path in (root / name for root in self._roots):
                if path.is_file():
                    return self._send(path)
        raise HTTPError(404)

    def _send(self, path: Path) -> None:
        self.set_header("Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream")
        # Extensions put a hash in their file names; Voilà's own files change with its version.
        is_hashed = "labextensions" in path.parts
        self.set_header("Cache-Control", f"public, max-age={31536000 if is_hashed else 600}")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(_compressed(path))
        else:
            self.write(path.read_bytes())


@lru_cache(maxsize=512)
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6, mtime=0)


class SdkHandler(RequestHandler):
    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")
        self.write(sdk_source())


class HealthHandler(RequestHandler):
    """For proxies and monitors. It starts no kernel."""

    def get(self) -> None:
        seats = self.settings["seats"]
        self.set_header("Cache-Control", "no-store")
        self.set_header("Access-Control-Allow-Origin", "*")  # the hosted shell asks too
        self.write({"status": "ok", "players": seats.taken, "max_players": seats.limit})

    head = get


class NotFoundHandler(RequestHandler):
    def prepare(self, *_path: Any) -> None:
        show_notice(self, 404, *NOT_FOUND)
