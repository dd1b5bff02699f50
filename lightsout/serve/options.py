"""How the game is served."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from lightsout.errors import InputError
from lightsout.formats.settings import Settings

_ORIGIN = re.compile(r"https?://([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\])(:\d{1,5})?")


@dataclass(frozen=True)
class Options:
    host: str
    port: int
    base_url: str
    frame_ancestors: tuple[str, ...]
    max_players: int
    idle_seconds: float
    portal_port: int | None = None  # None for no portal
    portal_database: Path = Path()
    zip: Path | None = None  # an export to serve in place of the game's server
    open_browser: bool = False
    settings: Settings = field(default_factory=Settings)


def parse_origin(text: str) -> str:
    """An origin goes into a security header, so nothing looser is let through."""
    origin = text.strip().lower().removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise InputError(
            f"--frame-ancestor takes one origin such as https://example.com, with no path or "
            f"wildcard, not {text!r}"
        )
    return origin


def parse_address(text: str | None, flag: str) -> str | None:
    """A whole web address, if one was given."""
    if text is None:
        return None
    address = text.strip()
    with suppress(ValueError):
        parts = urlsplit(address)
        origin = f"{parts.scheme}://{parts.netloc}".lower()
        if _ORIGIN.fullmatch(origin) and parts.port != 0 and re.fullmatch("[!-~]{,400}", address):
            return address
    raise InputError(
        f"{flag} takes a whole address such as https://example.com/lights-out/, of at most 400 "
        f"characters and with no spaces, not {text[:80]!r}"
    )


def parse_base_url(text: str) -> str:
    parts = [part for part in text.split("/") if part]
    if not all(re.fullmatch(r"[\w-]+", part, re.ASCII) for part in parts):
        raise InputError(f"--base-url takes a path such as /games/lights-out/, not {text!r}")
    return "/" + "".join(f"{part}/" for part in parts)
