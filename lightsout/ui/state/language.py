"""Which language a player reads the game in."""

import re
import time
from collections.abc import Callable, Mapping, Sequence

from lightsout.i18n import ENGLISH, LANGUAGES, N_, _, best_language, is_installed
from lightsout.mesa.page import Call
from lightsout.mesa.sdk import Account
from lightsout.mesa.storage import Device
from lightsout.mesa.sync import Sync
from lightsout.play.progress import Progress

_KEY = "lightsout.language"  # hosts/scripts/words.js reads it too
_CHOOSER_KEY = "lightsout.language.chooser"  # the member whose choice that is; none for a guest's
_NOT_DOWNLOADED = N_("A part of the game could not be downloaded. Check your connection.")
_SAVED = re.compile(r"([0-9]{12}) ([a-z]{2}|)")  # the time is first, so the later wins a merge


class Language:
    """The player's own choice, or else the first that the page names and we speak.

    A member's choice is in their save too, and so follows them to other devices and holds for
    nobody else on this one. A guest's stays in the browser, and outlasts a sign-in.
    The exported game has no catalogue until the page has fetched it, so `spoken` can lag behind.
    """

    def __init__(self, device: Device, notify: Callable[[Callable[[], str]], None]) -> None:
        self._device, self._notify = device, notify
        self._tags: Mapping[str, Sequence[str]] = {}
        self._member = ""
        self._sync: Sync | None = None  # of a member
        self._saved_at = 0  # the second of the save's choice, once the device has that
        self._asked = self._choosing = ""
        self.spoken = ENGLISH

    @property
    def chosen(self) -> str:
        """Empty if the choice is left to the game."""
        items = self._device.items
        is_own = items.get(_CHOOSER_KEY, self._member) == self._member
        return items[_KEY] if is_own and items.get(_KEY) in LANGUAGES else ""

    def choose(self, code: str) -> None:
        """A choice counts only once its catalogue is here, so a failed one loses nothing."""
        self._choosing = code
        self._device.page.start(self._choose(code))

    async def _choose(self, code: str) -> None:
        if not await self._obtain(self._best(code)) or code != self._choosing:
            return
        self._keep(code)
        if self._sync:
            second = max(int(time.time()), self._saved_at + 1)
            self._sync.record(Progress({"language": f"{second:012} {code}"}))
        self._asked = ""

    def hear(self, tags: Mapping[str, Sequence[str]], account: Account, sync: Sync) -> None:
        """`tags` are what the page is asked for, by each of `i18n.DECIDERS`."""
        self._member, self._sync = (account.owner, sync) if account.kind == "member" else ("", None)
        self._tags, self._asked, self._saved_at = tags, "", 0
        if self._device.items.get(_CHOOSER_KEY, self._member) != self._member:
            self._keep("")
        self.settle()

    def settle(self) -> None:
        """Follow a change of choice, which another tab or device may have made."""
        saved = self._sync and _SAVED.fullmatch(str(self._sync.progress.document.get("language")))
        if saved and int(saved[1]) > self._saved_at:
            self._saved_at = int(saved[1])
            self._keep(saved[2])
        wanted = self._best(self.chosen)
        if wanted != self._asked:
            self._asked = wanted
            if is_installed(wanted):
                self.spoken = wanted
                self._device.page.tell("speak", wanted)
            else:
                self._device.page.start(self._fetch(wanted))

    def _best(self, choice: str) -> str:
        return best_language({**self._tags, "choice": [choice]})

    def _keep(self, code: str) -> None:
        self._device.put(_CHOOSER_KEY, self._member if code and self._member else None)
        self._device.put(_KEY, code or None)

    async def _fetch(self, code: str) -> None:
        if await self._obtain(code) and code == self._asked:
            self.spoken = code

    async def _obtain(self, code: str) -> bool:
        if not is_installed(code):
            await Call("speak", (code,))
        if not is_installed(code):
            self._notify(lambda: _(_NOT_DOWNLOADED))
        return is_installed(code)
