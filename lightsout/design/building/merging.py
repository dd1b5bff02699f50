"""The three-way merge of documents, which are files' contents as plain data.

Tables merge by key, lists of tables that have ids by id, and those that keep their types by
position. Ranges merge end by end, and sets by member. Anything else is one thing, which only one
side may change. None stands for what is not there.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

Address: TypeAlias = tuple[Any, ...]  # a file's name, and then keys and ids
Side: TypeAlias = Literal["mine", "theirs"]

ORDER = "order"  # the place, within a list, of the order of its entries


class Edit(NamedTuple):
    place: Address
    before: Any
    after: Any

    @property
    def label(self) -> str:
        return f"{self.place[0]}: {'.'.join(map(str, self.place[1:]))}".removesuffix(": ")


class Conflict(NamedTuple):
    """One thing that the designer and someone else have both changed, and not alike."""

    place: Address
    base: Any
    mine: Any
    theirs: Any

    @property
    def label(self) -> str:
        return Edit(self.place, self.base, self.mine).label


class Merged(NamedTuple):
    value: Any  # with mine where there is a conflict
    base: Any  # for the next merge: theirs, but still the old base where there is a conflict


@dataclass
class Merge:
    """One merge, which settles the conflicts that have `choices` and gathers the others.

    What stands at the place `whole` counts as one thing, whatever its parts.

    >>> merge, base = Merge(), {"clicks": [1, 5], "seed": 1}
    >>> merge.of(base, {"clicks": [2, 5], "seed": 2}, {"clicks": [1, 9], "seed": 3}, ("f",)).value
    {'clicks': [2, 9], 'seed': 2}
    >>> merge.conflicts
    [Conflict(place=('f', 'seed'), base=1, mine=2, theirs=3)]
    """

    choices: Mapping[Address, Side] = field(default_factory=dict)
    whole: Address | None = None
    conflicts: list[Conflict] = field(default_factory=list)
    met: list[Address] = field(default_factory=list)  # what both sides changed, parts before wholes

    def of(self, base: Any, mine: Any, theirs: Any, place: Address) -> Merged:
        if mine in (base, theirs):
            return Merged(theirs, theirs)
        if theirs == base:
            return Merged(mine, theirs)
        is_one_thing = place == self.whole or place in self.choices
        merged = (self._clash if is_one_thing else self._by_parts)(base, mine, theirs, place)
        self.met.append(place)
        return merged

    def _by_parts(self, base: Any, mine: Any, theirs: Any, place: Address) -> Merged:
        sides = base, mine, theirs
        # Two new files or entries are rivals. Two new tables in a file only hold things.
        is_new_table = base is None and len(place) > 1 and _entry(mine, "id") is None
        if tables := _as_tables({} if is_new_table else base, mine, theirs):
            old, own, other = tables
            parts = {
                key: self.of(old.get(key), own.get(key), other.get(key), (*place, key))
                for key in other | own
            }
            value = {key: part.value for key, part in parts.items() if part.value is not None}
            rebased = {key: part.base for key, part in parts.items() if part.base is not None}
            if isinstance(mine, dict):
                return Merged(value, rebased)
            order, base_order = self._order(tables, (*place, ORDER))
            entries = arranged(value, order, other, own)
            return Merged(entries, arranged(rebased, base_order, other, old))
        if all(isinstance(side, frozenset) for side in sides):
            return Merged((mine & theirs) | ((mine | theirs) - base), theirs)
        both = _by_position(*sides) if all(map(_is_range, sides)) else None
        if both and _direction(both) in (0, _direction(mine), _direction(theirs)):
            return Merged(both, theirs)
        return self._clash(base, mine, theirs, place)

    def _order(self, tables: list[dict[Any, Any]], place: Address) -> Merged:
        base, mine, theirs = _shared_keys(tables)
        both = _by_position(base, mine, theirs)
        if both is None or len(set(both)) < len(both):
            return self._clash(base, mine, theirs, place)
        return Merged(both, theirs)

    def _clash(self, base: Any, mine: Any, theirs: Any, place: Address) -> Merged:
        """Treat the values as one thing that both sides have changed."""
        if side := self.choices.get(place):
            return Merged(mine if side == "mine" else theirs, theirs)
        self.conflicts.append(Conflict(place, base, mine, theirs))
        return Merged(mine, base)


def edits(before: Any, after: Any, place: Address) -> Iterator[Edit]:
    """Each thing in which two documents differ."""
    if before != after and (tables := _as_tables(before, after)):
        (old, new), (old_order, new_order) = tables, _shared_keys(tables)
        if isinstance(before, list) and old_order != new_order:
            yield Edit((*place, ORDER), old_order, new_order)
        for key in old | new:
            yield from edits(old.get(key), new.get(key), (*place, key))
    elif before != after:
        yield Edit(place, before, after)


def _as_tables(*values: Any) -> list[dict[Any, Any]] | None:
    """Each value's parts, by key, by id or by number, if all the values have parts of one sort."""
    if all(isinstance(value, dict) for value in values):
        return list(values)
    if not all(isinstance(value, list) for value in values):
        return None
    by_id = [{e["id"]: e for e in v if isinstance(_entry(e, "id"), int | str)} for v in values]
    if list(map(len, by_id)) == list(map(len, values)):
        return by_id
    types = [[_entry(entry, "type") for entry in value] for value in values]
    if all(each == types[0] and None not in each for each in types):
        return [dict(enumerate(value, 1)) for value in values]
    return None


def _entry(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _shared_keys(tables: list[dict[Any, Any]]) -> list[list[Any]]:
    """The keys that all the tables have, in the order of each."""
    return [[key for key in table if all(key in other for other in tables)] for table in tables]


def _is_range(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(end, int | float) for end in value)


def _direction(numbers: list[float]) -> int | None:
    """1 where they rise, -1 where they fall, 0 where they are level, and None for a zigzag."""
    rises, falls = numbers == sorted(numbers), numbers == sorted(numbers, reverse=True)
    return rises - falls if rises or falls else None


def _by_position(*sides: list[Any]) -> list[Any] | None:
    """Both sides' changes to the first, unless they meet at some position."""
    rows = list(zip(*sides, strict=False))
    if len(set(map(len, sides))) > 1 or any(len(set(row)) == len(row) for row in rows):
        return None
    return [other if own == old else own for old, own, other in rows]


def arranged(entries: dict[Any, Any], order: list[Any], *sides: Iterable[Any]) -> list[Any]:
    """The entries in `order`. One that it lacks follows the entry that it follows on its side."""
    order, placed = list(order), set(order)
    for side in sides:
        previous = None
        for key in side:
            if key in entries and key not in placed:
                order.insert(0 if previous is None else order.index(previous) + 1, key)
                placed.add(key)
            previous = key if key in placed else previous
    return [entries[key] for key in order]
