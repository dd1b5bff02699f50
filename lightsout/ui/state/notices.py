"""What the game tells a player. It is worded each time it is shown, so it follows the language."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from lightsout.errors import InputError

Wording: TypeAlias = Callable[[], str]  # such as `lambda: _("Copied.")`


class PlayerNotice(NamedTuple):
    words: Wording
    to_copy: str = ""  # an address, a code or a result, shown apart so that it can be selected
    lasts: bool = False  # beyond the screen on which it was given


class Declined(InputError):
    """A screen cannot be opened, and `words` tell the player why."""

    def __init__(self, words: Wording) -> None:
        super().__init__()
        self._words = words

    def __str__(self) -> str:
        return self._words()
