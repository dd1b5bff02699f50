"""Small things that change with every move, such as a half-played board."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

import msgspec

from lightsout.mesa.device import Device, parse_note
from lightsout.mesa.page import sleep
from lightsout.mesa.sdk import Account, Mesa, MesaError, back_off

T = TypeVar("T")

SHELF_SIZE = 20

_PORTAL_KEY = "lightsout.notes"
_OWNER = "owner"  # among the notes at the portal, the stamp of the account that sent them
# The first release kept one note of each of these kinds, under the kind's bare name.
_SINGLE_NOTES = ("attempt", "race", "campaign")


def _prefix(account: Account) -> str:
    return f"lightsout.note.{account.owner}."


def _names(device: Device, prefix: str) -> list[str]:
    return [key.removeprefix(prefix) for key in device.items if key.startswith(prefix)]


def hand_over_notes(device: Device, heir: Account) -> list[str]:
    """Move the guest's notes to `heir`, who keeps any of their own. Gives their new names."""
    guest, own, moved = _prefix(Account()), _prefix(heir), []
    for name in _names(device, guest):
        new_name = f"{name}.guest" if name in _SINGLE_NOTES else name
        if "." not in new_name and own + name in device.items:
            new_name = f"guest-{name}"  # for `take_from_guest`
        if own + new_name not in device.items:
            device.put(own + new_name, device.items[guest + name], yields=True)
            moved.append(new_name)
        device.put(guest + name, None)
    return moved


class AccountStorage:
    """One account's notes, by name. They stay on the device, and a stale tab overwrites none.

    Only where the browser's storage is blocked do they go to the portal as well, whose debounce
    lets them out when the player pauses. There the account's own replace any just `adopted`.
    """

    def __init__(self, device: Device, mesa: Mesa, adopted: Sequence[str] = ()) -> None:
        self._device, self._mesa = device, mesa
        self._prefix = _prefix(mesa.account)
        self._portal_is_read = self.is_loading = False
        self._changed: set[str] = set()
        if mesa.account.kind == "member" and not device.durable:
            mesa.page.start(self._fetch(adopted))

    def names(self) -> list[str]:
        return _names(self._device, self._prefix)

    def get(self, name: str, schema: type[T]) -> T | None:
        return parse_note(self._device.items.get(self._prefix + name), schema)

    def put(self, name: str, value: object) -> None:
        """None removes the note."""
        text = None if value is None else msgspec.json.encode(value).decode()
        self._device.put(self._prefix + name, text, yields=True)
        self._changed.add(name)
        if self._portal_is_read:
            self._mesa.page.start(self._send())

    def take_from_guest(self, name: str, schema: type[T]) -> T | None:
        """A guest's note that came when the account had its own of that name. It is given once."""
        if (note := self.get(f"guest-{name}", schema)) is not None:
            self.put(f"guest-{name}", None)
        return note

    async def _fetch(self, adopted: Sequence[str]) -> None:
        self.is_loading, pauses = True, back_off()
        while True:
            try:
                stored = parse_note(await self._mesa.get_item(_PORTAL_KEY), dict[str, str]) or {}
                break
            except MesaError:
                self.is_loading = False
                await sleep(next(pauses))
        stamp = self._mesa.account.stamp
        is_foreign = stored.pop(_OWNER, stamp) != stamp
        missing = stored.keys() - (set(self.names()) - set(adopted)) - self._changed
        for name in () if is_foreign else missing:
            self._device.put(self._prefix + name, stored[name])
        self._portal_is_read, self.is_loading = True, False
        if adopted or self._changed or is_foreign:
            await self._send()

    async def _send(self) -> None:
        notes = {name: self._device.items[self._prefix + name] for name in self.names()}
        notes[_OWNER] = self._mesa.account.stamp
        with suppress(MesaError):
            await self._mesa.set_item(_PORTAL_KEY, msgspec.json.encode(notes).decode())


class _Entry(msgspec.Struct):
    used: int  # milliseconds since the epoch
    note: msgspec.Raw


class Shelf(Generic[T]):
    """The latest `SHELF_SIZE` notes of one kind, such as a half-played board for each level.

    `subject` says which level a note is about. Each note has a storage key of its own, so tabs on
    different levels never erase each other's. A guest's move into the first account that signs in.
    """

    def __init__(self, kind: str, schema: type[T], subject: Callable[[T], str]) -> None:
        self._kind, self._schema, self._subject = kind, schema, subject

    def notes(self, storage: AccountStorage) -> list[T]:
        """All of them, the latest first."""
        return [note for _used, _name, note in self._read(storage)]

    def get(self, storage: AccountStorage, subject: str) -> T | None:
        return next((note for note in self.notes(storage) if self._subject(note) == subject), None)

    def put(self, storage: AccountStorage, note: T) -> None:
        """Keep `note` in place of any on its subject. On a full shelf the oldest makes room."""
        subject, before = self._subject(note), self._read(storage)
        name = f"{self._kind}.{subject}"
        used = max(round(time.time() * 1000), before[0][0] + 1 if before else 0)
        storage.put(name, _Entry(used, msgspec.Raw(msgspec.json.encode(note))))
        others = [old for _used, old, found in before if self._subject(found) != subject]
        kept = {name, *others[: SHELF_SIZE - 1]}
        for _used, old, _note in before:
            if old not in kept:
                storage.put(old, None)

    def remove(self, storage: AccountStorage, subject: str) -> None:
        for _used, name, note in self._read(storage):
            if self._subject(note) == subject:
                storage.put(name, None)

    def _read(self, storage: AccountStorage) -> list[tuple[int, str, T]]:
        """When each note was used, its name in the storage, and the note; the latest first."""
        found = []
        for name in storage.names():
            if name.partition(".")[0] != self._kind:
                continue
            if entry := storage.get(name, _Entry):
                used, note = entry.used, parse_note(bytes(entry.note).decode(), self._schema)
            else:
                used, note = 0, storage.get(name, self._schema)  # one of `_SINGLE_NOTES`
            if note is not None:
                found.append((used, name, note))
        return sorted(found, key=lambda item: item[:2], reverse=True)
