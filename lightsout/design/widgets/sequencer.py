"""The tuner's commands for putting levels in order by hand."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from lightsout.design.building.tuning import Tuning
from lightsout.design.widgets.parts import command, toggle
from lightsout.ui.runtime.markup import Html, action, tag

Errand: TypeAlias = Literal["move", "swap"]

_PAGE = 30  # levels on show at a time


class Sequencer:
    """Which set is open, which of its levels are on show and selected, and what is done to them."""

    def __init__(self, tuning: Tuning, set_id: str, selected: int) -> None:
        self._tuning, self.set_id = tuning, set_id
        self._errand: Errand | None = None  # what the next click on a level will do
        self._select(selected)

    def open(self, set_id: str) -> None:
        self.set_id, self._errand = set_id, None

    def _select(self, number: int) -> None:
        self.selected, self._page = number, (number - 1) // _PAGE

    def fit(self, count: int) -> range:
        """Stay within a set of `count` levels; the numbers on show."""
        self.selected, self._page = min(self.selected, count), min(self._page, (count - 1) // _PAGE)
        return range(1, count + 1)[self._page * _PAGE :][:_PAGE]

    def click(self, number: int) -> str | None:
        errand, self._errand, origin = self._errand, None, self.selected
        if errand and number != origin:
            return self._move(number) if errand == "move" else self._swap(number)
        self._select(number)
        return None

    def _move(self, to: int) -> str:
        self._tuning.move(self.set_id, origin := self.selected, to)
        self._select(to)
        return f"Moved level {origin} to {to}. Not saved yet"

    def _swap(self, other: int) -> str:
        self._tuning.swap(self.set_id, origin := self.selected, other)
        self._select(other)
        return f"Swapped levels {origin} and {other}. Not saved yet"

    def _insert(self) -> str:
        self._tuning.insert(self.set_id, self.selected + 1)
        self._select(self.selected + 1)
        return f"Inserted a new level {self.selected}. Not saved yet"

    def _delete(self) -> str:
        self._tuning.delete(self.set_id, self.selected)
        return f"Deleted level {self.selected}. Undo brings it back"

    def _mark(self, *, breather: bool) -> str:
        self._tuning.mark_breather(self.set_id, self.selected, breather)
        state = "now a breather" if breather else "no longer a breather"
        if breather and self.selected in self._tuning.pins(self.set_id):
            state += ", and keeps its pinned board"
        return f"Level {self.selected} is {state}. Not saved yet"

    def _begin(self, errand: Errand) -> None:
        self._errand = None if errand == self._errand else errand

    def _turn_page(self, step: int) -> None:
        self._page += step

    @property
    def prompt(self) -> str | None:
        if self._errand == "move":
            return f"Click the place that level {self.selected} should take"
        return self._errand and f"Click the level to swap with level {self.selected}"

    def bar(self, count: int) -> Html:
        commands = self._commands(count), tag("span.wb-gap"), self._pager(count)
        return tag("div.wb-row.wb-sequencer", tag("b", f"Level {self.selected}"), commands)

    def _commands(self, count: int) -> Iterator[Html]:
        number, source = self.selected, self._tuning.draft.packs.get(self.set_id)
        is_breather = number in self._tuning.breathers(self.set_id)
        yield toggle("Breather", action(self._mark, breather=not is_breather), is_breather)
        yield command("Earlier", action(self._move, number - 1), number > 1)
        yield command("Later", action(self._move, number + 1), number < count)
        yield toggle("Move to…", action(self._begin, "move"), self._errand == "move")
        yield toggle("Swap with…", action(self._begin, "swap"), self._errand == "swap")
        if source:
            yield command("Insert after", action(self._insert), source.curve is not None)
            yield command("Delete", action(self._delete), count > 1)

    def _pager(self, count: int) -> Iterator[Html]:
        if count > _PAGE:
            shown = self.fit(count)
            yield tag("small", f"{shown[0]:,}–{shown[-1]:,} of {count:,}")
            yield command("Previous", action(self._turn_page, -1), shown[0] > 1)
            yield command("Next", action(self._turn_page, 1), shown[-1] < count)
