"""Which language a player reads the game in."""

from collections.abc import Callable, Sequence

from lightsout.i18n import ENGLISH, LANGUAGES, best_language, is_installed
from lightsout.mesa.device import Device
from lightsout.mesa.page import Call

_KEY = "lightsout.language"  # hosts/scripts/words.js reads it too


class Language:
    """Their own choice on this device, or else the first that the page names and we speak.

    The exported game has no catalogue until the page has fetched it, so `spoken` can lag behind.
    """

    def __init__(self, device: Device, on_failure: Callable[[], None]) -> None:
        self._device, self._on_failure = device, on_failure
        self._tags: Sequence[str] = ()
        self._asked = ""
        self.spoken = ENGLISH

    @property
    def chosen(self) -> str:
        """Empty if the choice is left to the game."""
        code = self._device.items.get(_KEY, "")
        return code if code in LANGUAGES else ""

    def choose(self, code: str) -> None:
        self._device.put(_KEY, code or None)
        self.hear(self._tags)

    def hear(self, tags: Sequence[str]) -> None:
        """`tags` are those of `?lang=`, the PlayMesa profile and the browser, in that order."""
        self._tags, self._asked = tags, ""
        self.settle()

    def settle(self) -> None:
        """Follow a change of choice, which another tab may have made."""
        wanted = best_language([self.chosen, *self._tags])
        if wanted != self._asked:
            self._asked = wanted
            if is_installed(wanted):
                self.spoken = wanted
                self._device.page.tell("speak", wanted)
            else:
                self._device.page.start(self._fetch(wanted))

    async def _fetch(self, code: str) -> None:
        await Call("speak", (code,))
        if code != self._asked:
            return
        if is_installed(code):
            self.spoken = code
        else:
            self._on_failure()
