"""Serves an exported zip as a plain file host would, so that it can be tried before it goes out."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

from tornado.web import Application, HTTPError, RequestHandler

from lightsout.errors import InputError
from lightsout.formats.files import MIB
from lightsout.serve.handlers import Redirect, media_type

MAX_UNPACKED = 500 * MIB


class _FileHandler(RequestHandler):
    def get(self, name: str) -> None:
        name = name or "index.html"
        if (content := self.settings["files"].get(name)) is None:
            raise HTTPError(404)
        self.set_header("Content-Type", media_type(name))
        self.set_header("Cache-Control", "no-cache")
        self.write(content)

    head = get


def _read(path: Path) -> dict[str, bytes]:
    try:
        with ZipFile(path) as archive:
            if "index.html" not in archive.namelist():
                raise InputError(f"{path}: there is no index.html at the top of the zip")
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise InputError(f"{path}: it unpacks past the limit of {MAX_UNPACKED // MIB} MiB")
            return {name: archive.read(name) for name in archive.namelist()}
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (BadZipFile, RuntimeError, ZlibError) as error:
        raise InputError(f"{path}: this is not a zip from `lightsout export`: {error}") from None


def zip_application(path: Path, base_url: str) -> Application:
    return Application(
        [
            (f"{base_url}(.*)", _FileHandler),
            ("/", Redirect, {"url": base_url, "permanent": False}),
        ],
        files=_read(path),
        compress_response=True,
        log_function=lambda handler: None,
    )
