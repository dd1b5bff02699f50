"""Keeps one account's progress on the device and at the portal: always read, merge, write.

A win goes to the device at once, and the device's copy outlives any failure further on. The portal
has no compare-and-set, so another device can overwrite what we sent; we therefore read until the
portal has it all, and keep looking for as long as a write, ours or another's, might still land.
"""

from collections.abc import Callable
from typing import Literal, TypeAlias

from lightsout.fingerprints import checksum
from lightsout.formats.save_file import FORMAT, Reading, read_save, save_text
from lightsout.mesa.page import sleep
from lightsout.mesa.sdk import Account, Mesa, MesaError, back_off
from lightsout.mesa.storage import Device
from lightsout.play.progress import Progress

Status: TypeAlias = Literal["saved", "saving", "offline", "browser", "unsaved"]
Problem: TypeAlias = Literal["damaged", "newer", "foreign"]

PROGRESS_KEY = "lightsout.progress"
ORIGINAL_KEY = "lights_out_progress"  # the original game's save, which is only ever read
SECOND_LOOK = 7  # seconds: the SDK's debounce and time-out together, and one to spare
# While the portal answers promptly, a write that crosses ours lands within this many seconds.
QUICK_LOOK = 3
# Seconds between the looks that follow a visit's first read, or a write.
LOOKS = (SECOND_LOOK, 15, 30, 30, 30, 60)
# A write that got no answer may land minutes later, over what another device has written since.
# That device looks after SECOND_LOOK; if we look as often, one of us sees what is about to go.
DOUBTFUL_LOOKS = (SECOND_LOOK - 1,) * 30 + LOOKS

_LOCAL = "mesa_local_"  # what the SDK puts before its keys, outside a portal
_TAKEN_KEY = "lightsout.original-taken"  # the checksum of the original's save that an account took


def copy_key(account: Account) -> str:
    """The format is in the key, so that a later release's copy is never in our way."""
    return f"lightsout.copy.{FORMAT}.{account.owner}"


def _joining_key(account: Account) -> str:
    return f"lightsout.joining.{account.owner}"


def hand_over_progress(device: Device, heir: Account) -> None:
    """Set the guest's progress aside for `heir`. It leaves the guest's keys in the same step."""
    guest = _original_here(device)
    if original := device.items.get(_LOCAL + ORIGINAL_KEY):
        device.put(_TAKEN_KEY, checksum(original))
    for key in (copy_key(Account()), _LOCAL + PROGRESS_KEY):
        copy = read_save(device.items.get(key))
        if copy.condition != "newer" and copy.owner in ("", heir.stamp):
            guest = guest.merge(copy.progress.without("language"))
            if copy.condition == "damaged":
                device.put(_aside_key(device.items[key]), device.items[key])
            device.put(key, None)
    _add_to(device, _joining_key(heir), guest)


class Sync:
    """`welcome(own, guest)` adds a guest's progress to an account's, however often it is asked."""

    def __init__(
        self,
        device: Device,
        mesa: Mesa,
        on_problem: Callable[[Problem], None],
        welcome: Callable[[Progress, Progress], Progress] = Progress.merge,
    ) -> None:
        self._device, self._mesa = device, mesa
        self._on_problem, self._welcome = on_problem, welcome
        self._key, self._joining_key = copy_key(mesa.account), _joining_key(mesa.account)
        self._is_member = mesa.account.kind == "member"
        self.progress = Progress()
        self.had_copy = self._key in device.items
        self._at_portal: Progress | None = None
        self._keeping = self._sending = self._writing = self._failing = self._has_failed = False
        self._lacks_original = self._is_member
        self._is_confirmed = True
        self._rounds = 0
        self._looks = list(LOOKS)

    @property
    def status(self) -> Status:
        """Only a member's progress is ever "saved": two looks in a row found it all."""
        is_behind = self._mesa.account.kind != "guest" and self._at_portal != self.progress
        if self._is_member:
            is_safe = self._is_confirmed and not is_behind
            return "offline" if self._failing else "saved" if is_safe else "saving"
        if not self._device.durable:
            return "unsaved"
        return "saving" if self._keeping or (is_behind and not self._failing) else "browser"

    @property
    def is_loading(self) -> bool:
        """Whether the first reads of the portal are still under way."""
        is_unread = self._sending and self._at_portal is None
        return (is_unread or self._lacks_original) and not self._has_failed

    @property
    def has_read_portal(self) -> bool:
        return self._at_portal is not None

    def start(self) -> None:
        """Begin, or begin again after the page's calls were cancelled."""
        if self._writing:
            self._looks, self._has_failed = list(DOUBTFUL_LOOKS), True
        self._forget_guest()
        self._keeping = self._sending = self._writing = False
        self.refresh()
        if self._lacks_original:
            self._mesa.page.start(self._read_original())

    def stop(self) -> None:
        """Leave in the browser a win that the page may never have got."""
        _add_to(self._device, self._key, self._unkept)

    def record(self, progress: Progress) -> None:
        merged = self.progress.merge(progress)
        if merged != self.progress:
            self.progress = merged
            self.refresh()

    def refresh(self) -> None:
        """Bring the device and the portal up to date, and learn what they know."""
        self._start_keeping()
        if not self._sending and self._mesa.account.kind != "guest":
            self._mesa.page.start(self._send())

    def notice_other_tab(self, key: str) -> None:
        if key == self._key and key not in self._device.items:
            self._forget_guest()
        if key in (self._key, self._joining_key):
            self._start_keeping()
            if self.progress != self._at_portal:
                self._is_confirmed &= self._at_portal is None
                self.refresh()

    @property
    def _unkept(self) -> Progress:
        """All of the progress if the device may lack some of it; else none."""
        return self.progress if self._keeping or not self._device.durable else Progress()

    def _forget_guest(self) -> None:
        """A guest's copy may have gone to an account in another tab, and must not come back."""
        if not self._is_member:
            self.progress = self._unkept

    def _with_guest(self, progress: Progress) -> Progress:
        """With the progress that this browser holds for the player outside their own copy."""
        if not self._is_member:
            return progress.merge(_original_here(self._device))
        guest = self._device.items.get(self._joining_key)
        return self._welcome(progress, read_save(guest).progress) if guest else progress

    def _start_keeping(self) -> None:
        if not self._keeping:
            self._mesa.page.start(self._keep())

    async def _keep(self) -> None:
        self._keeping = True
        while True:
            stored = self._device.items.get(self._key)
            reading = read_save(stored)
            self.progress = self._with_guest(self.progress.merge(reading.progress))
            if stored and reading.condition != "sound":
                self._device.put(_aside_key(stored), stored)
                self._on_problem("damaged")
            elif self.progress == reading.progress:
                break
            await self._device.swap(self._key, stored, save_text(self.progress))
        self._keeping = False

    async def _read_original(self) -> None:
        for pause in back_off():
            try:
                self.record(_stars_of(await self._mesa.get_item(ORIGINAL_KEY)))
                break
            except MesaError as error:
                if error.is_refusal:
                    break
                self._has_failed = True
                await sleep(pause)
        self._lacks_original = False

    async def _send(self, *, is_later_look: bool = False) -> None:
        self._sending, writes, pauses = True, 0, back_off()
        self._rounds += 1
        while True:
            try:
                if await self._exchange():
                    break
                writes += 1
                # A portal that accepts writes and keeps none must not be written to in a spin.
                if writes > 3:
                    await sleep(next(pauses))
            except MesaError:
                self._failing = self._has_failed = True
                is_later_look = False
                await sleep(next(pauses))
        self._sending, this_round = False, self._rounds
        self._is_confirmed |= is_later_look and not writes
        if self._is_member and (self._looks or not self._is_confirmed):
            is_quick = not (self._is_confirmed or self._has_failed)
            await sleep(QUICK_LOOK if is_quick else (self._looks or LOOKS)[0])
            if this_round == self._rounds:
                self._looks = self._looks if is_quick else self._looks[1:]
                self._mesa.page.start(self._send(is_later_look=True))

    async def _exchange(self) -> bool:
        """One read, and a write if the portal lacks something. True if there is no more to do."""
        stored = await self._mesa.get_item(PROGRESS_KEY)
        reading = read_save(stored)
        if is_foreign := reading.owner not in ("", self._mesa.account.stamp):
            if self._at_portal is None and not self.progress.document:
                self._on_problem("foreign")
            reading = Reading(Progress(), "sound")
        self._at_portal = reading.progress
        # Only the portal knows all that the account had, so a guest is welcomed again here.
        self.record(self._with_guest(reading.progress))
        self._device.put(self._joining_key, None)
        if reading.condition != "sound":
            self._on_problem(reading.condition)
        has_all = reading.condition == "sound" and self.progress == reading.progress
        if reading.condition == "newer" or (has_all and not is_foreign):
            self._failing = reading.condition == "newer"
            return True
        if stored and reading.condition == "damaged":
            await self._mesa.set_item(_aside_key(stored), stored)
        await self._write()
        self._failing = False
        return False

    async def _write(self) -> None:
        self._looks = max(self._looks, list(LOOKS), key=len)
        self._is_confirmed = False
        self._writing = True  # and it stays so if this call is cancelled
        try:
            text = save_text(self.progress, self._mesa.account.stamp)
            await self._mesa.set_item(PROGRESS_KEY, text)
        except MesaError as error:
            self._writing = False
            if error.is_doubtful:
                self._looks = list(DOUBTFUL_LOOKS)
            raise
        self._writing = False


def _add_to(device: Device, key: str, progress: Progress) -> None:
    stored = read_save(device.items.get(key))
    merged = stored.progress.merge(progress)
    if stored.condition == "sound" and merged != stored.progress:
        device.put(key, save_text(merged))


def _original_here(device: Device) -> Progress:
    """What the original game kept outside a portal. It is a guest's until an account takes it."""
    text = device.items.get(_LOCAL + ORIGINAL_KEY, "")
    return Progress() if device.items.get(_TAKEN_KEY) == checksum(text) else _stars_of(text)


def _stars_of(text: str | None) -> Progress:
    stars = read_save(text).progress.section("stars")
    return Progress({"stars": stars} if stars else {})


def _aside_key(text: str) -> str:
    return f"lightsout.damaged.{checksum(text)}"
