"""The game's server: the page, its scripts, and little else. relay.py has the websocket."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from tornado.web import Application, HTTPError, RequestHandler

from lightsout.formats.settings import Settings
from lightsout.i18n import LANGUAGES, _, best_language, speaking
from lightsout.mesa.sdk import sdk_source
from lightsout.serve.options import Options
from lightsout.serve.relay import SocketHandler
from lightsout.serve.seats import Seat, Seats
from lightsout.serve.server import GameServer
from lightsout.serve.web import FileHandler, Redirect, application
from lightsout.ui.hosts import first_screen as pages
from lightsout.ui.runtime.markup import Html, join, tag

RETRY_SECONDS = 5

_MAX_MESSAGE = 2**22
_PING_SECONDS = 30  # keeps a quiet connection open through proxies, and finds a dead one
# The hosted shell (see export/game.py) shows its frame only once it has heard this.
_GREETING = tag("script", Html('parent === window || parent.postMessage("lights-out:here", "*")'))
_RELOAD = tag("script", Html(f"setTimeout(() => location.reload(), {1000 * RETRY_SECONDS})"))
_HIDE_FIRST_SCREEN = "<style>#lo-root, #lo-start { display: none }</style>"


def game_application(options: Options, seats: Seats, voila: GameServer) -> Application:
    """In place of Voilà's own routes, which also serve the files beside the notebook."""
    base = options.base_url
    # Extensions put a hash in their file names; Voilà's own files change with its version.
    extensions = {"read": partial(_script, voila.labextensions_path), "max_age": 31536000}
    static = {"read": partial(_script, voila.static_paths), "max_age": 600}
    entry = _entry_with_chunks(voila.static_paths)

    def words(name: str) -> bytes:
        return pages.words_script(name.removesuffix(".js"), seats.levels.edition.settings).encode()

    routes = [
        ("", _PageHandler),
        ("full", _FullHandler),
        ("health", _HealthHandler),
        (rf"words/((?:{'|'.join(LANGUAGES)})\.js)", FileHandler, {"read": words}),
        (r"(sdk\.js)", FileHandler, {"read": lambda _name: sdk_source().encode()}),
        (r"api/kernels/([\w-]{36})", _KernelHandler),
        (r"api/kernels/([\w-]{36})/channels", SocketHandler),
        (r"voila/api/shutdown/([\w-]{36})", _LeaveHandler),
        (r"voila/labextensions/(.*\.js)", FileHandler, extensions),
        (r"voila/static/(voila\.js)", FileHandler, static | {"read": lambda _name: entry}),
        (r"voila/static/(.*\.js)", FileHandler, static),
    ]
    return application(
        [
            *((f"{base}{path}", *handling) for path, *handling in routes),
            (base.removesuffix("/"), Redirect, {"url": base}),
        ],
        options=options,
        seats=seats,
        default_handler_class=_NotFoundHandler,
        websocket_max_message_size=_MAX_MESSAGE,
        websocket_ping_interval=_PING_SECONDS,
    )


_read = lru_cache(maxsize=512)(Path.read_bytes)


def _script(roots: Sequence[str], name: str) -> bytes | None:
    if not (".." in name or "\\" in name or name.startswith("/")):
        for root in roots:
            with suppress(OSError, ValueError):
                return _read(Path(root, name))
    return None


def _entry_with_chunks(roots: Sequence[str]) -> bytes:
    """Voilà's script, after the fifty chunks that it would ask for one by one, as it always does.

    Webpack takes a chunk that has run before it as loaded, and fetches any that is missed here.
    """
    entry = _script(roots, "voila.js") or b""
    numbers = sorted(set(re.findall(r"\.e\((\d+)\)", entry.decode())))
    chunks = filter(None, (_script(roots, f"{number}.voila.js") for number in numbers))
    # In a function of its own, each keeps its "use strict".
    return b"".join(b"(function(){%s\n})();" % chunk for chunk in chunks) + entry


def _words_files(base_url: str) -> dict[str, str]:
    return {code: f"{base_url}words/{code}.js" for code in LANGUAGES}


@lru_cache(maxsize=len(LANGUAGES))
def _game_page_top(base_url: str, language: str, settings: Settings) -> str:
    """All of the page that needs no kernel. Voilà's template has the rest."""
    preload = f'<link rel="preload" as="script" href="{base_url}voila/static/voila.js">'
    with speaking(language):
        screen = pages.first_screen("voila", _words_files(base_url), settings, f"{base_url}sdk.js")
        return pages.page_top(_(pages.TITLE), _GREETING) + screen + preload


class _Handler(RequestHandler):
    def initialize(self) -> None:
        self.seats: Seats = self.settings["seats"]
        self.base_url: str = self.settings["options"].base_url

    def set_default_headers(self) -> None:
        ancestors = " ".join(self.settings["options"].frame_ancestors) or "'none'"
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Content-Security-Policy", f"frame-ancestors {ancestors}")

    @property
    def language(self) -> str:
        """A guess from the request, which the page corrects. Browsers list the favourite first."""
        asked = self.request.query_arguments.get("lang", [b""])[0].decode(errors="replace")
        accepted = self.request.headers.get("Accept-Language", "").split(",")
        tags = [one.partition(";")[0] for one in accepted]
        return best_language({"link": [asked], "browser": tags})

    def seat(self, kernel_id: str) -> Seat:
        """Knowing the kernel's random id is the proof of ownership."""
        if seat := self.seats.occupied.get(kernel_id):
            return seat
        raise HTTPError(404)  # a proxy then tries its next replica

    def notice(self, title: str, text: str, *more: Html) -> str:
        """A message in place of the game. `title` and `text` come from `first_screen`."""
        with speaking(self.language):
            splash = pages.splash(_(title), tag("p", _(text)), role="main")
            return join(splash, pages.words_swapper(_words_files(self.base_url)), more).text

    def refuse(self, status: int, title: str, text: str, *more: Html) -> None:
        self.set_status(status)
        with speaking(self.language):
            self.finish(pages.page_top(_(title)) + self.notice(title, text, *more))


class _FullHandler(_Handler):
    """The full page alone, for a proxy to show to those whom it turns away itself."""

    def prepare(self) -> None:
        self.set_header("Retry-After", RETRY_SECONDS)
        self.set_header("Connection", "close")  # or a crowd that retries would fill the door
        self.refuse(503, *pages.FULL, _GREETING, _RELOAD)


class _PageHandler(_FullHandler):
    """Each visit starts a kernel, if a seat is free."""

    _has_left = False

    def prepare(self) -> None:
        if self.seats.taken >= self.seats.limit:
            super().prepare()

    def head(self) -> None:
        self.flush()  # so that no length is claimed for the page

    async def get(self) -> None:
        self.write(_game_page_top(self.base_url, self.language, self.seats.levels.edition.settings))
        self.flush()
        rest = await self.seats.take(lambda: self._has_left)
        # The first screen has gone out, so the full page can only take its place.
        self.write(rest or _HIDE_FIRST_SCREEN + self.notice(*pages.FULL, _RELOAD))

    def on_connection_close(self) -> None:
        self._has_left = True


class _NotFoundHandler(_Handler):
    def prepare(self) -> None:
        self.refuse(404, *pages.NOT_FOUND)


class _HealthHandler(_Handler):
    """For proxies and monitors. It starts no kernel."""

    def get(self) -> None:
        self.set_header("Access-Control-Allow-Origin", "*")  # the hosted shell asks too
        health = {"status": "ok", "players": self.seats.taken, "max_players": self.seats.limit}
        # The status code stays 200, since those who are here play on.
        if problems := self.seats.problems:
            health |= {"status": "degraded", "problems": problems}
        self.write(health)

    head = get


class _KernelHandler(_Handler):
    """Tells a page whether its kernel is still there. The first asking claims its seat."""

    async def get(self, kernel_id: str) -> None:
        await self.seats.check(kernel_id)
        self.seat(kernel_id).claim()
        self.write({"id": kernel_id, "name": "python3", "execution_state": "idle"})


class _LeaveHandler(_Handler):
    """Frees a kernel when its page closes.

    Voilà's own asks for an XSRF cookie, which a page framed by another site cannot keep; each of
    its reloads would leak a kernel.
    """

    def post(self, kernel_id: str) -> None:
        self.seats.free(self.seat(kernel_id))
        self.set_status(204)
