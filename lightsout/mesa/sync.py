"""Keeps one account's progress on the device and at the portal: always read, merge, write.

A win goes to the device at once, and the device's copy outlives any failure further on. The portal
has no compare-and-set, so another device can overwrite what we sent; we therefore read until the
portal has it all, and keep looking for as long as a write, ours or another's, might still land.
"""

from collections.abc import Callable
from typing import Literal, TypeAlias
from zlib import crc32

from lightsout.formats.save_file import FORMAT, Reading, read_save, save_text
from lightsout.mesa.device import Device
from lightsout.mesa.page import sleep
from lightsout.mesa.sdk import Account, Mesa, MesaError, back_off
from lightsout.play.progress import Progress

Status: TypeAlias = Literal["saved", "saving", "offline", "browser", "unsaved"]
Problem: TypeAlias = Literal["damaged", "newer", "foreign"]

PROGRESS_KEY = "lightsout.progress"
SECOND_LOOK = 7  # seconds: the SDK's debounce and time-out together, and one to spare
# Seconds between the looks that follow a visit's first read, or a write.
LOOKS = (SECOND_LOOK, 15, 30, 30, 30, 60)
# A write that got no answer may land minutes later, over what another device has written since.
# That device looks after SECOND_LOOK; if we look as often, one of us sees what is about to go.
DOUBTFUL_LOOKS = (SECOND_LOOK - 1,) * 30 + LOOKS


def copy_key(account: Account) -> str:
    """The format is in the key, so that a later release's copy is never in our way."""
    return f"lightsout.copy.{FORMAT}.{account.owner}"


GUEST_KEYS = (copy_key(Account()), f"mesa_local_{PROGRESS_KEY}")


class Sync:
    def __init__(
        self,
        device: Device,
        mesa: Mesa,
        progress: Progress,
        on_problem: Callable[[Problem], None],
        guest: Progress | None = None,
        welcome: Callable[[Progress, Progress], Progress] = Progress.merge,
    ) -> None:
        """`guest` is what a guest won on this page. `welcome` adds a guest's to an account's."""
        self.progress, self._welcome = progress, welcome
        self._device, self._mesa, self._on_problem = device, mesa, on_problem
        self._key = copy_key(mesa.account)
        self._joining_key = f"lightsout.joining.{mesa.account.owner}"
        self._keeping = self._sending = self._failing = False
        self._writes = self._rounds = 0
        self._looks = list(LOOKS)
        self._at_portal: Progress | None = None
        self._is_writing = False
        self.had_copy = self._key in device.items
        if mesa.account.kind == "member":
            self._adopt_guest(guest or Progress())
        self.refresh()

    @property
    def status(self) -> Status:
        """Only a member's progress is ever "saved": the last read of the portal showed it all."""
        kind = self._mesa.account.kind
        is_behind = kind != "guest" and self._at_portal != self.progress
        if kind == "member":
            return "offline" if self._failing else "saving" if is_behind else "saved"
        if not self._device.durable:
            return "unsaved"
        return "saving" if self._keeping or (is_behind and not self._failing) else "browser"

    @property
    def is_loading(self) -> bool:
        """Whether the first read of the portal is still under way."""
        return self._sending and self._at_portal is None and not self._failing

    @property
    def has_read_portal(self) -> bool:
        return self._at_portal is not None

    @property
    def unkept(self) -> Progress:
        """All of the progress if the device may lack some of it; else none."""
        return self.progress if self._keeping or not self._device.durable else Progress()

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
        if key != self._key:
            return
        # A guest's copy is removed only once an account has taken it over.
        if key in GUEST_KEYS and key not in self._device.items:
            self.progress = self.unkept
        self._start_keeping()
        if self.progress != self._at_portal:
            self.refresh()

    def take_over_doubts(self, before: "Sync") -> None:
        """A reconnection must not forget a write that got no answer, or cut one short unseen."""
        self._looks = max(self._looks, before._looks, key=len)
        if before._is_writing:
            self._looks = list(DOUBTFUL_LOOKS)

    def sign_out(self) -> None:
        """Leave in the browser a win that the page never got, now that another player is here."""
        stored = read_save(self._device.items.get(self._key))
        merged = stored.progress.merge(self.unkept)
        if stored.condition == "sound" and merged != stored.progress:
            self._device.put(self._key, save_text(merged))

    def _adopt_guest(self, guest: Progress) -> None:
        """The guest's copies go in the same step as they join, so no second account gets them."""
        copies = {key: read_save(self._device.items.get(key)) for key in GUEST_KEYS}
        copies = {
            key: copy
            for key, copy in copies.items()
            if copy.condition != "newer" and copy.owner in ("", self._mesa.account.stamp)
        }
        for copy in copies.values():
            guest = guest.merge(copy.progress)
        if guest.document:
            own = self.progress.merge(read_save(self._device.items.get(self._key)).progress)
            self.progress = self._welcome(own, guest)
            # Only the portal knows all that the account had, so the guest is welcomed again there.
            self._device.put(self._joining_key, save_text(guest))
        for key, copy in copies.items():
            if copy.condition == "damaged":
                self._device.put(_aside_key(self._device.items[key]), self._device.items[key])
            self._device.put(key, None)

    def _start_keeping(self) -> None:
        if not self._keeping:
            self._mesa.page.start(self._keep())

    async def _keep(self) -> None:
        self._keeping = True
        while True:
            stored = self._device.items.get(self._key)
            reading = read_save(stored)
            self.progress = self.progress.merge(reading.progress)
            if stored and reading.condition != "sound":
                self._device.put(_aside_key(stored), stored)
                self._on_problem("damaged")
            elif self.progress == reading.progress:
                break
            await self._device.swap(self._key, stored, save_text(self.progress))
        self._keeping = False

    async def _send(self) -> None:
        self._sending, writes, pauses = True, self._writes, back_off()
        self._rounds += 1
        while True:
            try:
                if await self._exchange():
                    break
                # A portal that accepts writes and keeps none must not be written to in a spin.
                if self._writes - writes > 3:
                    await sleep(next(pauses))
            except MesaError:
                self._failing = True
                await sleep(next(pauses))
        self._sending, this_round = False, self._rounds
        if self._looks and self._mesa.account.kind == "member":
            await sleep(self._looks[0])
            if this_round == self._rounds:
                del self._looks[0]
                self._mesa.page.start(self._send())

    async def _exchange(self) -> bool:
        """One read, and a write if the portal lacks something. True if there is no more to do."""
        stored = await self._mesa.get_item(PROGRESS_KEY)
        reading = read_save(stored)
        if is_foreign := reading.owner not in ("", self._mesa.account.stamp):
            if self._at_portal is None and not self.progress.document:
                self._on_problem("foreign")
            reading = Reading(Progress(), "sound")
        self._at_portal = reading.progress
        known = reading.progress
        if guest := self._device.items.get(self._joining_key):
            known = self._welcome(known, read_save(guest).progress)
            self._device.put(self._joining_key, None)
        if (merged := self.progress.merge(known)) != self.progress:
            self.progress = merged
            self._start_keeping()
        if reading.condition != "sound":
            self._on_problem(reading.condition)
        if reading.condition == "newer" or (
            reading.condition == "sound" and self.progress == reading.progress and not is_foreign
        ):
            self._failing = reading.condition == "newer"
            return True
        if stored and reading.condition == "damaged":
            await self._mesa.set_item(_aside_key(stored), stored)
        await self._write()
        self._failing = False
        return False

    async def _write(self) -> None:
        self._writes += 1
        if len(self._looks) < len(LOOKS):
            self._looks = list(LOOKS)
        self._is_writing = True  # and it stays so if this call is cancelled
        try:
            text = save_text(self.progress, self._mesa.account.stamp)
            await self._mesa.set_item(PROGRESS_KEY, text)
        except MesaError as error:
            self._is_writing = False
            if error.is_doubtful:
                self._looks = list(DOUBTFUL_LOOKS)
            raise
        self._is_writing = False


def _aside_key(text: str) -> str:
    return f"lightsout.damaged.{crc32(text.encode(errors='replace')):08x}"
