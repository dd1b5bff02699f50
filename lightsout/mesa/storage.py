"""The browser's own storage, and each account's notes in it, such as a half-played board."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, Literal, TypeVar

import msgspec

from lightsout.formats.files import is_too_deep
from lightsout.mesa.page import Call, Page, sleep
from lightsout.mesa.sdk import Account, Mesa, MesaError, back_off

T = TypeVar("T")

SHELF_SIZE = 20

_CONFIRM_SECONDS = 2
_PORTAL_KEY = "lightsout.notes"
_OWNER = "owner"  # among the notes at the portal, the stamp of the account that sent them
# The first release kept one note of each of these kinds, under the kind's bare name.
_SINGLE_NOTES = ("attempt", "race", "campaign")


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

    def under(self, prefix: str) -> dict[str, str]:
        """The texts whose keys begin with `prefix`, by the rest of the key."""
        found = (key for key in self.items if key.startswith(prefix))
        return {key.removeprefix(prefix): self.items[key] for key in found}


def _parse(text: str | None, schema: type[T]) -> T | None:
    """None if the note is missing or unreadable."""
    if not text or is_too_deep(text):
        return None
    try:
        return msgspec.json.decode(text, type=schema)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None


def _prefix(account: Account) -> str:
    return f"lightsout.note.{account.owner}."


def hand_over_notes(device: Device, heir: Account) -> list[str]:
    """Move the guest's notes to `heir`, who keeps any of their own. Gives their new names."""
    guest, own, moved = _prefix(Account()), _prefix(heir), []
    for name, text in device.under(guest).items():
        new_name = f"{name}.guest" if name in _SINGLE_NOTES else name
        if "." not in new_name and own + name in device.items:
            new_name = f"guest-{name}"  # for `take_from_guest`
        if own + new_name not in device.items:
            device.put(own + new_name, text, yields=True)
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

    def texts(self) -> dict[str, str]:
        return self._device.under(self._prefix)

    def get(self, name: str, schema: type[T]) -> T | None:
        return _parse(self._device.items.get(self._prefix + name), schema)

    def put(self, name: str, value: object) -> None:
        """None removes the note."""
        text = None if value is None else msgspec.json.encode(value).decode()
        if text == self._device.items.get(self._prefix + name):
            return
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
        self.is_loading = True
        for pause in back_off():
            try:
                stored = _parse(await self._mesa.get_item(_PORTAL_KEY), dict[str, str]) or {}
                break
            except MesaError:
                self.is_loading = False
                await sleep(pause)
        stamp = self._mesa.account.stamp
        is_foreign = stored.pop(_OWNER, stamp) != stamp
        missing = stored.keys() - (self.texts().keys() - adopted) - self._changed
        for name in () if is_foreign else missing:
            self._device.put(self._prefix + name, stored[name])
        self._portal_is_read, self.is_loading = True, False
        if adopted or self._changed or is_foreign:
            await self._send()

    async def _send(self) -> None:
        notes = {**self.texts(), _OWNER: self._mesa.account.stamp}
        with suppress(MesaError):
            await self._mesa.set_item(_PORTAL_KEY, msgspec.json.encode(notes).decode())


class Note(msgspec.Struct):
    """What a shelf holds. One in the format of a later release is not read."""

    format: Literal[1]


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
        for name in storage.texts():
            if name.partition(".")[0] != self._kind:
                continue
            if entry := storage.get(name, _Entry):
                used, note = entry.used, _parse(bytes(entry.note).decode(), self._schema)
            else:
                used, note = 0, storage.get(name, self._schema)  # one of `_SINGLE_NOTES`
            if note is not None:
                found.append((used, name, note))
        return sorted(found, key=lambda item: item[:2], reverse=True)
