"""The browser's own storage, which takes a write at once and needs no network."""

from typing import TypeVar

import msgspec

from lightsout.formats.files import is_too_deep
from lightsout.mesa.page import Call, Page, sleep

T = TypeVar("T")

_CONFIRM_SECONDS = 2


class Device:
    """A mirror of our keys in localStorage. Unless `durable`, they last only as long as the tab."""

    def __init__(self, page: Page, items: dict[str, str], durable: bool) -> None:
        self.page, self.items, self.durable = page, items, durable
        self._written: dict[str, str | None] = {}  # what the page may not have received
        self._confirming = False

    def reconnect(self, items: dict[str, str], durable: bool) -> None:
        """Take what the page has now, and repeat the writes that a dropped connection lost."""
        self.items, self.durable, self._confirming = items, durable, False
        written, self._written = self._written, {}
        for key, text in written.items():
            self.put(key, text)

    def put(self, key: str, text: str | None, *, yields: bool = False) -> None:
        """A write that `yields` is dropped if another tab has written there, unknown to us yet."""
        if (before := self.items.get(key)) != text:
            self.observe(key, text)
            self._written[key] = text
            if yields:
                self.page.tell("swap", key, before, text)
            else:
                self.page.tell("store", key, text)
            if not self._confirming:
                self.page.start(self._confirm())

    async def _confirm(self) -> None:
        """Forget the writes that arrived: repeated later, they would undo another tab's.

        The page runs calls in order, so its answer to one vouches for all that came before.
        """
        self._confirming = True
        while sent := dict(self._written):
            await sleep(_CONFIRM_SECONDS)
            self._written = dict(self._written.items() - sent.items())
        self._confirming = False

    async def swap(self, key: str, expected: str | None, text: str | None) -> None:
        """Write unless another tab has since. Either way the mirror then shows what is stored."""
        reply = await Call("swap", (key, expected, text))
        try:
            found, self.durable = msgspec.convert(reply, tuple[str | None, bool])
        except msgspec.ValidationError:
            found, self.durable = text, False
        self.observe(key, found)

    def observe(self, key: str, text: str | None) -> None:
        self._written.pop(key, None)
        if text is None:
            self.items.pop(key, None)
        else:
            self.items[key] = text


def parse_note(text: str | None, schema: type[T]) -> T | None:
    """A small stored value, such as a half-played board; None if it is missing or unreadable."""
    if not text or is_too_deep(text):
        return None
    try:
        return msgspec.json.decode(text, type=schema)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None
