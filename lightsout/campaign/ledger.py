"""The "campaign" section of a save: tables of numbers that only grow.

Spending must add up across devices, and a merge keeps only the larger of two numbers, so each
device counts in a lane of its own. There is a fixed number of lanes, which bounds the save however
many browsers a player wears out. Two devices that share a lane still count rightly, unless both
spend between one sync and the next.
"""

import zlib
from dataclasses import dataclass
from math import isnan
from typing import Any

from lightsout.play.progress import Progress

SECTION = "campaign"
FORMAT = 1
SPENDING_LANES = 64
RETURN_LANES = 4
FAILURE_LANES = 4
MAX_HINTED = 220  # positions; all the coins of the shipped campaign buy 217 hints

_LARGEST = 10**9
# An object outranks every other value in a merge, so a number goes inside one to get past junk.
_PAST_JUNK = "n"


@dataclass(frozen=True)
class Ledger:
    progress: Progress

    def number(self, *path: object) -> int:
        """0 where there is nothing, or junk."""
        return _number(self._at(path))

    def keys(self, *path: object) -> list[str]:
        """Of a table's entries, in order."""
        table = self._at(path)
        return sorted(table) if isinstance(table, dict) else []

    def sum(self, *path: object) -> int:
        table = self._at(path)
        return sum(map(_number, table.values())) if isinstance(table, dict) else 0

    def raised(self, *path: object, to: int) -> "Ledger":
        if to <= self.number(*path):
            return self
        keys, found = list(map(str, path)), self._at(path)
        while found is not None and type(found) is not int:
            keys.append(_PAST_JUNK)
            found = found.get(_PAST_JUNK) if isinstance(found, dict) else None
        entry: Any = to
        for key in reversed(keys):
            entry = {key: entry}
        return Ledger(self.progress.merge(Progress({SECTION: {"format": FORMAT, **entry}})))

    def added(self, *path: object, amount: int) -> "Ledger":
        return self.raised(*path, to=self.number(*path) + amount)

    def _at(self, path: tuple[object, ...]) -> Any:
        found: Any = self.progress.section(SECTION)
        for key in path:
            found = found.get(str(key)) if isinstance(found, dict) else None
        return found


def lane(device: str, lanes: int) -> int:
    return zlib.crc32(device.encode(errors="replace")) % lanes


def _number(value: Any) -> int:
    while isinstance(value, dict):
        value = value.get(_PAST_JUNK)
    is_number = type(value) is int or (type(value) is float and not isnan(value))
    return int(min(max(value, 0), _LARGEST)) if is_number else 0
