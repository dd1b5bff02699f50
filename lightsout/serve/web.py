"""What the game's server, a zip's and the portal's share: they send files."""

import gzip
import mimetypes
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from tornado.web import Application, HTTPError, RedirectHandler, RequestHandler

# Python's own table. The module's also reads the system's, which may be wrong on Windows.
_MEDIA_TYPES = mimetypes.MimeTypes()


def application(routes: Sequence[Any], **settings: Any) -> Application:
    """One that compresses, and logs no requests."""
    return Application([*routes], compress_response=True, log_function=lambda _: None, **settings)


class FileHandler(RequestHandler):
    def initialize(self, read: Callable[[str], bytes | None], max_age: int = 0) -> None:
        """`read` gives a file by its name, if there is one. Browsers keep it `max_age` seconds."""
        self._read, self._caching = read, f"public, max-age={max_age}" if max_age else "no-cache"

    def get(self, name: str) -> None:
        name = name or "index.html"
        if (content := self._read(name)) is None:
            raise HTTPError(404)
        self.set_header("Cache-Control", self._caching)
        if name.endswith(".js"):
            kind = "text/javascript; charset=utf-8"
            if "gzip" in self.request.headers.get("Accept-Encoding", ""):
                self.set_header("Content-Encoding", "gzip")
                content = _compressed(content)
        else:
            kind = _MEDIA_TYPES.guess_type(name)[0] or "application/octet-stream"
        self.set_header("Content-Type", kind)
        self.write(content)

    head = get


@lru_cache(maxsize=512)
def _compressed(script: bytes) -> bytes:
    """Once, and not again for every visitor."""
    return gzip.compress(script, compresslevel=6, mtime=0)


class Redirect(RedirectHandler):
    """Answers HEAD too, which is how monitors and link checkers ask."""

    head = RedirectHandler.get
