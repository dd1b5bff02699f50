"""The server's routes: the page, its scripts, and little else. relay.py has the websocket."""

import gzip
import mimetypes
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from tornado.web import HTTPError, RedirectHandler, RequestHandler

from lightsout.formats.settings import Settings
from lightsout.i18n import LANGUAGES, _, best_language, speaking
from lightsout.mesa.sdk import sdk_source
from lightsout.ui.hosts.first_screen import (
    FULL,
    NOT_FOUND,
    TITLE,
    first_screen,
    page_top,
    splash,
    words_script,
    words_swapper,
)
from lightsout.ui.runtime.markup import Html, tag

RETRY_SECONDS = 5

# Python's own table. The module's also reads the system's, and Windows may call a script text.
_MEDIA_TYPES = mimetypes.MimeTypes()
# The hosted shell (see export/game.py) shows its frame only once it has heard this.
_GREETING = tag("script", Html('parent === window || parent.postMessage("lights-out:here", "*")'))
_HIDE_FIRST_SCREEN = "<style>#lo-root, #lo-start { display: none }</style>"


def media_type(name: str) -> str:
    return _MEDIA_TYPES.guess_type(name)[0] or "application/octet-stream"


@lru_cache(maxsize=len(LANGUAGES))
def game_page_top(base_url: str, language: str, settings: Settings) -> str:
    """All of the page that needs no kernel. Voilà's template has the rest."""
    preload = f'<link rel="preload" as="script" href="{base_url}voila/static/voila.js">'
    with speaking(language):
        screen = first_screen("voila", words_files(base_url), settings, sdk=f"{base_url}sdk.js")
        return page_top(_(TITLE), _GREETING) + screen + preload


def show_notice(
    handler: RequestHandler, status: int, title: str, text: str, retry: int = 0
) -> None:
    """`title` and `text` come from `first_screen`."""
    with speaking(language_of(handler)):
        top = page_top(_(title), _GREETING if retry else None)
    handler.set_status(status)
    handler.set_header("Cache-Control", "no-store")
    handler.finish(top + _notice(handler, title, text, retry))


def _notice(handler: RequestHandler, title: str, text: str, retry: int) -> str:
    reload = tag("script", Html(f"setTimeout(() => location.reload(), {1000 * retry})"))
    with speaking(language_of(handler)):
        body = splash(_(title), tag("p", _(text)), role="main")
        swapper = words_swapper(words_files(handler.settings["base_url"]))
    return body.text + swapper.text + (reload.text if retry else "")


class PageHandler(RequestHandler):
    """Each visit starts a kernel, if a seat is free."""

    _has_left = False

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Content-Security-Policy", self.settings["content_security_policy"])

    def head(self) -> None:
        if self.settings["seats"].is_full:
            self._turn_away()
        else:
            self.flush()  # so that no length is claimed for the page

    async def get(self) -> None:
        seats = self.settings["seats"]
        if seats.is_full:
            self._turn_away()
            return
        with seats.held():
            settings = self.settings["levels"].edition.settings
            self.write(game_page_top(self.settings["base_url"], language_of(self), settings))
            self.flush()
            rest = await self.settings["games"].start(lambda: self._has_left)
        # The first screen has gone out, so the full page can only take its place.
        self.write(rest or _HIDE_FIRST_SCREEN + _notice(self, *FULL, RETRY_SECONDS))

    def on_connection_close(self) -> None:
        self._has_left = True

    def _turn_away(self) -> None:
        self.set_header("Retry-After", RETRY_SECONDS)
        self.set_header("Connection", "close")  # or a crowd that retries would fill the door
        show_notice(self, 503, *FULL, RETRY_SECONDS)


class FullHandler(PageHandler):
    """The full page alone, for a proxy to show to those whom it turns away itself."""

    async def get(self) -> None:
        self._turn_away()

    def head(self) -> None:
        self._turn_away()


class KernelHandler(RequestHandler):
    """Tells a page whether its kernel is still there. The first asking claims its seat."""

    async def get(self, kernel_id: str) -> None:
        self.set_header("Cache-Control", "no-store")
        if not await self.settings["games"].check(kernel_id):
            raise HTTPError(404)
        self.settings["seats"].claim(kernel_id)
        self.write({"id": kernel_id, "name": "python3", "execution_state": "idle"})


class LeaveHandler(RequestHandler):
    """Frees a kernel when its page closes.

    Knowing the kernel's random id is the proof of ownership. Voilà asks for an XSRF cookie too,
    which a page framed by another site cannot keep; each of its reloads would leak a kernel.
    """

    async def post(self, kernel_id: str) -> None:
        if kernel_id not in self.settings["games"].running:
            raise HTTPError(404)  # a proxy then tries its next replica
        await self.settings["games"].end(kernel_id)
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

    head = get

    def _send(self, path: Path) -> None:
        self.set_header("Content-Type", media_type(path.name))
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

    head = get


class HealthHandler(RequestHandler):
    """For proxies and monitors. It starts no kernel."""

    def get(self) -> None:
        seats = self.settings["seats"]
        self.set_header("Cache-Control", "no-store")
        self.set_header("Access-Control-Allow-Origin", "*")  # the hosted shell asks too
        health = {"status": "ok", "players": seats.taken, "max_players": seats.limit}
        # The status code stays 200, since those who are here play on.
        if problems := self.settings["games"].problems:
            health |= {"status": "degraded", "problems": problems}
        self.write(health)

    head = get


class Redirect(RedirectHandler):
    """Answers HEAD too, which is how monitors and link checkers ask."""

    head = RedirectHandler.get


class NotFoundHandler(RequestHandler):
    def prepare(self, *_path: Any) -> None:
        show_notice(self, 404, *NOT_FOUND)


def language_of(visit: RequestHandler) -> str:
    """A guess from the request, which the page corrects. Browsers list the most wanted first."""
    asked = visit.request.query_arguments.get("lang", [b""])[0].decode(errors="replace")
    accepted = visit.request.headers.get("Accept-Language", "").split(",")
    return best_language({"link": [asked], "browser": [tag.partition(";")[0] for tag in accepted]})


def words_files(base_url: str) -> dict[str, str]:
    return {code: f"{base_url}words/{code}.js" for code in LANGUAGES}


class WordsHandler(RequestHandler):
    def get(self, code: str) -> None:
        if code not in LANGUAGES:
            raise HTTPError(404)
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")
        self.write(words_script(code, self.settings["levels"].edition.settings))

    head = get
