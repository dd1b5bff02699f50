"""Small things that change with every move, such as a half-played board."""

from contextlib import suppress
from typing import TypeVar

import msgspec

from lightsout.mesa.device import Device, parse_note
from lightsout.mesa.sdk import Account, Mesa, MesaError

T = TypeVar("T")

_PORTAL_KEY = "lightsout.notes"


def _prefix(account: Account) -> str:
    return f"lightsout.note.{account.owner}."


class AccountStorage:
    """One account's notes, by name. They stay on the device, and the last write wins.

    Only where the browser's storage is blocked do they go to the portal as well, whose debounce
    lets them out when the player pauses.
    """

    def __init__(self, device: Device, mesa: Mesa) -> None:
        self._device, self._mesa = device, mesa
        self._prefix = _prefix(mesa.account)
        self._portal_is_read = self.is_loading = False
        if not device.durable and mesa.account.kind == "member":
            mesa.page.start(self._fetch())

    def get(self, name: str, schema: type[T]) -> T | None:
        return parse_note(self._device.items.get(self._prefix + name), schema)

    def put(self, name: str, value: object) -> None:
        """None removes the note."""
        text = None if value is None else msgspec.json.encode(value).decode()
        self._device.put(self._prefix + name, text)
        if self._portal_is_read:
            self._mesa.page.start(self._send())

    def take_from_guest(self, name: str, schema: type[T]) -> T | None:
        """A note left by this browser's guest, which only the first member to ask will get."""
        if self._mesa.account.kind != "member":
            return None
        text = self._device.items.get(key := _prefix(Account()) + name)
        self._device.put(key, None)
        return parse_note(text, schema)

    async def _fetch(self) -> None:
        self.is_loading = True
        with suppress(MesaError):
            stored = parse_note(await self._mesa.get_item(_PORTAL_KEY), dict[str, str]) or {}
            for name, text in stored.items():
                if self._prefix + name not in self._device.items:
                    self._device.put(self._prefix + name, text)
            self._portal_is_read = True
        self.is_loading = False

    async def _send(self) -> None:
        notes = {
            key.removeprefix(self._prefix): text
            for key, text in self._device.items.items()
            if key.startswith(self._prefix)
        }
        with suppress(MesaError):
            await self._mesa.set_item(_PORTAL_KEY, msgspec.json.encode(notes).decode())
