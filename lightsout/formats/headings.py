"""The headings under which other games describe a level, in a CSV or as the keys of JSON."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

# Each field's headings, the likeliest first. Case, spaces and punctuation do not count.
HEADINGS = {
    "board": ("board", "cells", "grid", "lights", "layout", "puzzle"),
    "name": ("id", "name", "title", "levelid", "levelname", "level"),
    "par": (
        "optimal",
        "par",
        "optimum",
        *(
            least + count
            for least in ("optimal", "par", "min", "minimum", "fewest")
            for count in ("moves", "clicks", "presses")
        ),
    ),
    "solvable": ("solvable", "issolvable"),
    "states": ("states", "numstates", "statecount", "numberofstates", "nstates"),
    "size": ("size", "side", "gridsize", "boardsize"),
    "width": ("width", "columns", "cols"),
    "height": ("height", "rows"),
    "shape": ("shape", "pressshape"),
    "wrap": ("wrap", "wraparound", "torus"),
    "goal": ("goal",),
}
_FIELDS = {
    heading: (rank, field)
    for field, headings in HEADINGS.items()
    for rank, heading in enumerate(headings)
}
_MOST_NAMED = 50


@lru_cache(maxsize=256)
def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def field_of(heading: str) -> str | None:
    return _FIELDS.get(plain(heading), (0, None))[1]


class Headings:
    """Reads the records of one file, and remembers which of their headings it had no use for."""

    def __init__(self, ignored: Iterable[str] = ()) -> None:
        self._ignored = set(map(plain, ignored))
        self._seen: dict[str, None] = {}  # in the file's order
        self._read: set[str] = set()

    def values(self, record: Mapping[str, object]) -> dict[str, object]:
        """A record's values by field, from the likeliest heading that has one."""
        return {field: record[heading] for field, heading in self._chosen(record).items()}

    def read(self, record: Mapping[str, object]) -> dict[str, object]:
        """As `values`, for a record that counts toward `unread`."""
        chosen = self._chosen(record)
        self._read.update(chosen.values())
        self._seen.update((key, None) for key, value in record.items() if value not in (None, ""))
        return {field: record[heading] for field, heading in chosen.items()}

    def unread(self, fields: Iterable[str]) -> str:
        """List the headings that held something and went unused, given the `fields` that were."""
        used = set(fields)
        names = [
            repr(heading[:40]) if heading else "one with no heading"
            for heading in self._seen
            if plain(heading) not in self._ignored
            and not (heading in self._read and field_of(heading) in used)
        ]
        more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
        return ", ".join(names[:_MOST_NAMED]) + more

    def _chosen(self, record: Mapping[str, object]) -> dict[str, str]:
        known = (
            (*_FIELDS[name], heading)
            for heading, value in record.items()
            if (name := plain(heading)) in _FIELDS
            and name not in self._ignored
            and value not in (None, "")
        )
        return {field: heading for _, field, heading in sorted(known, reverse=True)}
