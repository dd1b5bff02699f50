"""The three-way merge of documents, which are files' contents as plain data.

Tables merge by key, lists of tables that have ids by id, and those that keep their types by
position. Ranges merge end by end, and sets by member. Anything else is one thing, which only one
side may change. None stands for what is not there.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
        return _label(self.place)


class Conflict(NamedTuple):
    """One thing that the designer and someone else have both changed, and not alike."""

    place: Address
    base: Any
    mine: Any
    theirs: Any

    @property
    def label(self) -> str:
        return _label(self.place)


def _label(place: Address) -> str:
    return f"{place[0]}: {'.'.join(map(str, place[1:]))}".removesuffix(": ")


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
        merged = (self._clash if is_one_thing else self._parts)(base, mine, theirs, place)
        self.met.append(place)
        return merged

    def _parts(self, base: Any, mine: Any, theirs: Any, place: Address) -> Merged:
        sides = base, mine, theirs
        # Two new files or entries are rivals. Two new tables in a file only hold things.
        is_new_table = base is None and len(place) > 1 and "id" not in _table(mine)
        if _are(dict, mine, theirs) and (is_new_table or isinstance(base, dict)):
            return self._tables(base or {}, mine, theirs, place)
        if all(map(_has_ids, sides)):
            return self._lists(base, mine, theirs, place)
        if _have_same_types(*sides):
            value, rebased = self._tables(
                _numbered(base), _numbered(mine), _numbered(theirs), place
            )
            return Merged(list(value.values()), list(rebased.values()))
        if _are(frozenset, *sides):
            return Merged((mine & theirs) | ((mine | theirs) - base), theirs)
        both = _by_position(*sides) if all(map(_is_range, sides)) else None
        if both and _direction(both) in (0, _direction(mine), _direction(theirs)):
            return Merged(both, theirs)
        return self._clash(base, mine, theirs, place)

    def _clash(self, base: Any, mine: Any, theirs: Any, place: Address) -> Merged:
        """Treat the values as one thing that both sides have changed."""
        if side := self.choices.get(place):
            return Merged(mine if side == "mine" else theirs, theirs)
        self.conflicts.append(Conflict(place, base, mine, theirs))
        return Merged(mine, base)

    def _tables(self, base: Any, mine: Any, theirs: Any, place: Address) -> Merged:
        merged = {
            key: self.of(base.get(key), mine.get(key), theirs.get(key), (*place, key))
            for key in theirs | mine
        }
        return Merged(
            {key: each.value for key, each in merged.items() if each.value is not None},
            {key: each.base for key, each in merged.items() if each.base is not None},
        )

    def _lists(self, base: Any, mine: Any, theirs: Any, place: Address) -> Merged:
        tables = [_by_id(side) for side in (base, mine, theirs)]
        entries = self._tables(tables[0], tables[1], tables[2], place)
        shared = tables[0].keys() & tables[1].keys() & tables[2].keys()
        old, own, other = ([key for key in table if key in shared] for table in tables)
        both = _by_position(old, own, other)
        if both is not None and len(set(both)) == len(both):
            order = Merged(both, other)
        else:
            order = self._clash(old, own, other, (*place, ORDER))
        return Merged(
            arranged(entries.value, order.value, tables[2], tables[1]),
            arranged(entries.base, order.base, tables[2], tables[0]),
        )


def edits(before: Any, after: Any, place: Address) -> Iterator[Edit]:
    """Each thing in which two documents differ."""
    if before == after:
        return
    if _has_ids(before) and _has_ids(after):
        before, after = _by_id(before), _by_id(after)
        old, new = [k for k in before if k in after], [k for k in after if k in before]
        if old != new:
            yield Edit((*place, ORDER), old, new)
    elif _have_same_types(before, after):
        before, after = _numbered(before), _numbered(after)
    if _are(dict, before, after):
        for key in before | after:
            yield from edits(before.get(key), after.get(key), (*place, key))
    else:
        yield Edit(place, before, after)


def _are(kind: type, *values: object) -> bool:
    return all(isinstance(value, kind) for value in values)


def _table(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def _has_ids(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    ids = [_table(entry).get("id") for entry in value]
    return all(isinstance(each, int | str) for each in ids) and len(set(ids)) == len(ids)


def _by_id(entries: Sequence[Any]) -> dict[Any, Any]:
    return {entry["id"]: entry for entry in entries}


def _have_same_types(*values: Any) -> bool:
    """Whether these are lists of tables that have the same `type` at each position."""
    types = [[_table(e).get("type") for e in v] if isinstance(v, list) else [None] for v in values]
    return all(each == types[0] and None not in each for each in types)


def _numbered(entries: Sequence[Any]) -> dict[int, Any]:
    return dict(enumerate(entries, 1))


def _is_range(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(end, int | float) for end in value)


def _direction(numbers: list[float]) -> int | None:
    """1 where they rise, -1 where they fall, 0 where they are level, and None for a zigzag."""
    rises, falls = numbers == sorted(numbers), numbers == sorted(numbers, reverse=True)
    return rises - falls if rises or falls else None


def _by_position(base: list[Any], mine: list[Any], theirs: list[Any]) -> list[Any] | None:
    """Both sides' changes, unless they meet at some position."""
    if not len(base) == len(mine) == len(theirs):
        return None
    rows = list(zip(base, mine, theirs, strict=True))
    if any(len(set(row)) == len(row) for row in rows):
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
