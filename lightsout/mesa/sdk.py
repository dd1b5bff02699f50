"""A typed face on `window.Mesa`. Failures, which the SDK returns as values, are raised here."""

import random
from collections.abc import Iterator
from os.path import isfile
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from lightsout.fingerprints import checksum
from lightsout.formats.files import MIB, read_game_text
from lightsout.mesa.page import Call, Page
from lightsout.paths import levels_folder, project_folder

TEXT_LIMIT = 50  # UTF-16 units, for a name or a displayed value
LONGEST_PAUSE = 30

T = TypeVar("T")


class Account(msgspec.Struct, frozen=True):
    """Who is playing.

    A "member" is signed in at the portal. "local" is the SDK's local mode outside any frame. A
    "guest" is anyone else in a frame, where a late handshake can swap the SDK's store in the
    middle of a write; so a guest's progress never goes through the SDK.
    """

    kind: Literal["member", "local", "guest"] = "guest"
    id: str = ""
    name: str = ""
    alone: bool = False  # in a frame, but no portal has answered

    @property
    def has_portal(self) -> bool:
        """Without one, nobody can sign in, and there are no leaderboards."""
        return self.kind != "local" and not self.alone

    @property
    def owner(self) -> str:
        """Tells apart the copies that one browser keeps."""
        return f"user:{self.id}" if self.kind == "member" else "guest"

    @property
    def stamp(self) -> str:
        """Marks what a member writes to the portal, which can deliver it to the wrong account."""
        return checksum(self.id) if self.kind == "member" else ""


class Score(msgspec.Struct, frozen=True, order=True):
    value: int  # higher ranks higher
    display: str


class Row(msgspec.Struct, frozen=True, rename="camel"):
    rank: int
    player_name: str
    display_value: str
    is_current_user: bool = False


class _Rows(msgspec.Struct):
    entries: list[Row]


class _Outcome(msgspec.Struct):
    success: bool = False


class MesaError(Exception):
    """The argument is the SDK's error code, such as `timeout` or `rate_limited`."""

    @property
    def is_refusal(self) -> bool:
        """Whether the portal objects to the request itself, so that hurrying back is no use."""
        return str(self) in ("invalid_input", "not_found")

    @property
    def is_doubtful(self) -> bool:
        """Whether the request may yet be carried out."""
        return not self.is_refusal and str(self) not in ("rate_limited", "quota_exceeded")


class Mesa:
    """Calls on behalf of one account; the page refuses them once another has taken its place."""

    def __init__(self, page: Page, account: Account) -> None:
        self.page, self.account = page, account

    async def get_item(self, key: str) -> str | None:
        value = await self._call("data.getItem", key)
        return None if value is None else _as(str, value)

    async def set_item(self, key: str, value: str) -> None:
        await self._change("data.setItem", key, value)

    async def submit(self, board: str, score: Score) -> None:
        entry = {
            "key": board,
            "playerName": fit_text(self.account.name) or "?",
            "displayValue": fit_text(score.display),
            "sortValue": score.value,
        }
        await self._change("leaderboard.submit", entry)

    async def top(self, board: str, limit: int) -> list[Row]:
        query = {"key": board, "limit": limit}
        return _as(_Rows, await self._call("leaderboard.getTop", query)).entries

    async def around_player(self, board: str) -> list[Row]:
        return _as(_Rows, await self._call("leaderboard.get", {"key": board})).entries

    def report(self, event: Literal["loadingEnd", "gameplayStart", "gameplayStop"]) -> None:
        self.page.tell("mesaEvent", event)

    async def _change(self, method: str, *arguments: object) -> None:
        if not _as(_Outcome, await self._call(method, *arguments)).success:
            raise MesaError("superseded")

    async def _call(self, method: str, *arguments: object) -> object:
        result = await Call("mesa", (self.account.kind, self.account.id, method, *arguments))
        if isinstance(result, dict) and (error := result.get("error")):
            raise MesaError(error.get("code") if isinstance(error, dict) else error)
        return result


def _as(schema: type[T], value: object) -> T:
    try:
        return msgspec.convert(value, schema, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        raise MesaError("unreadable_reply") from None


def fit_text(text: str) -> str:
    """Cut to the SDK's limit without splitting a character."""
    units = text.strip().encode("utf-16-le", errors="ignore")[: 2 * TEXT_LIMIT]
    return units.decode("utf-16-le", errors="ignore")


def back_off() -> Iterator[float]:
    """Seconds between tries. The jitter keeps two devices from colliding in step."""
    pause = 1.0
    while True:
        yield pause * random.uniform(0.75, 1.25)
        pause = min(2 * pause, LONGEST_PAUSE)


def sdk_path() -> Path:
    """PlayMesa's own client if a publisher has put it in an `sdk` folder, else ours."""
    ours = project_folder("sdk")
    folders = (Path("sdk").absolute(), levels_folder().with_name("sdk"), ours)
    official = (folder / "mesa-sdk.js" for folder in folders)
    return next(filter(isfile, official), ours / "mesa-client.js")


def sdk_source() -> str:
    return read_game_text(sdk_path(), MIB)
