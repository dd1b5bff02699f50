"""What a step of a lesson asks for, and which mistake any other press would be.

A task keeps no state: it is asked about the presses accepted so far.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import dropwhile
from typing import Literal, TypeAlias

from lightsout.board import Board
from lightsout.play.method import chase_presses, mending_presses
from lightsout.solver import shortest_plans

Presses: TypeAlias = tuple[int, ...]

UNSOLVABLE = -1  # stands among the presses for the answer that no plan exists


class Mistake(Enum):
    UNMARKED = auto()
    TOO_EARLY = auto()
    REPEATED = auto()
    EVEN_PRESSES = auto()
    THREE_PRESSES = auto()
    BESIDE_THE_MIDDLE = auto()
    LIGHTS_MORE = auto()
    DECOY = auto()
    ON_THE_LIGHT = auto()
    TOO_HIGH = auto()
    TOO_LOW = auto()
    NOTHING_ABOVE = auto()
    NOT_IN_THE_TABLE = auto()
    MENDED_ALREADY = auto()
    NOT_MENDED = auto()
    COUNT_IS_ODD = auto()
    COUNT_IS_EVEN = auto()
    SWAPPED_OUT = auto()


def pressed(board: Board, presses: Presses) -> Board:
    return board.after(*(cell for cell in presses if cell != UNSOLVABLE))


@dataclass(frozen=True)
class Task(ABC):
    start: Board

    @abstractmethod
    def wanted(self, presses: Presses) -> list[int]:
        """The presses that lead on from here. There are none once the task is done."""

    def mistake(self, presses: Presses, cell: int) -> Mistake | None:
        """What is wrong with pressing `cell` next, if anything."""
        return None if cell in self.wanted(presses) else self._blame(presses, cell)

    def _blame(self, presses: Presses, cell: int) -> Mistake | None:
        return None

    def numbers(self) -> Mapping[int, int]:
        """What is written on the lights."""
        return {}


@dataclass(frozen=True)
class Play(Task):
    """Clear the board in any way, or stop after `most` presses."""

    most: int | None = None

    def wanted(self, presses: Presses) -> list[int]:
        if self.most is None:
            return _shortening(pressed(self.start, presses))[:1]
        diagonal = [
            n for n, (row, column) in enumerate(self.start.rules.layout.places) if row == column
        ]
        return diagonal[len(presses) : self.most][:1]


@dataclass(frozen=True)
class Follow(Task):
    """Make the given presses."""

    cells: Presses
    in_order: bool = False

    def wanted(self, presses: Presses) -> list[int]:
        if self.in_order:
            return list(self.cells[len(presses) :][:1])
        return list(Counter(self.cells) - Counter(presses))

    def _blame(self, presses: Presses, cell: int) -> Mistake:
        if cell in presses:
            return Mistake.REPEATED
        return Mistake.TOO_EARLY if cell in self.cells else Mistake.UNMARKED

    def numbers(self) -> Mapping[int, int]:
        if self.in_order:
            return {cell: n for n, cell in enumerate(self.cells, 1)}
        counts = Counter(self.cells)
        return counts if len(set(counts.values())) > 1 else {}


@dataclass(frozen=True)
class Trim(Task):
    """Play a `solution` of a board, less the presses that cancel."""

    solution: Presses

    def wanted(self, presses: Presses) -> list[int]:
        states = self.start.rules.states
        return [cell for cell, n in self.numbers().items() if n % states > presses.count(cell)]

    def _blame(self, presses: Presses, cell: int) -> Mistake:
        if cell in presses:
            return Mistake.REPEATED
        if cell not in self.solution:
            return Mistake.UNMARKED
        return Mistake.EVEN_PRESSES if self.start.rules.states == 2 else Mistake.THREE_PRESSES

    def numbers(self) -> Mapping[int, int]:
        return Counter(self.solution)


@dataclass(frozen=True)
class Swap(Task):
    """Play a `solution` with its part of a quiet `pattern` swapped for the other part."""

    solution: Presses
    pattern: Presses

    def wanted(self, presses: Presses) -> list[int]:
        return sorted((set(self.solution) ^ set(self.pattern)) - set(presses))

    def _blame(self, presses: Presses, cell: int) -> Mistake:
        if cell in presses:
            return Mistake.REPEATED
        return Mistake.SWAPPED_OUT if cell in self.solution else Mistake.UNMARKED

    def numbers(self) -> Mapping[int, int]:
        return {cell: n for n, cell in enumerate(self.solution, 1)}


@dataclass(frozen=True)
class Spot(Task):
    """Clear the board in par."""

    def wanted(self, presses: Presses) -> list[int]:
        return _shortening(pressed(self.start, presses))

    def _blame(self, presses: Presses, cell: int) -> Mistake:
        board = pressed(self.start, presses)
        if presses.count(cell) == board.rules.states - 1:
            return Mistake.REPEATED
        is_beside = set(board.rules.layout.neighbours[cell]) & set(self.wanted(presses))
        if is_beside and board.cells[cell]:
            return Mistake.BESIDE_THE_MIDDLE
        return Mistake.LIGHTS_MORE if board.after(cell).lit > board.lit else Mistake.DECOY


@dataclass(frozen=True)
class Decide(Spot):
    """Answer `UNSOLVABLE` if an odd number of a quiet `pattern` is lit, or else clear the board."""

    pattern: Presses

    @property
    def _is_odd(self) -> bool:
        return lit_among(self.start, self.pattern) % 2 == 1

    def wanted(self, presses: Presses) -> list[int]:
        if self._is_odd:
            return [] if presses else [UNSOLVABLE]
        return super().wanted(presses)

    def _blame(self, presses: Presses, cell: int) -> Mistake:
        if self._is_odd:
            return Mistake.COUNT_IS_ODD
        return Mistake.COUNT_IS_EVEN if cell == UNSOLVABLE else super()._blame(presses, cell)


@dataclass(frozen=True)
class Method(Task):
    """Chase, mend and chase again, as far as `until`."""

    until: Literal["top row", "chased", "mended", "solved"] = "solved"

    def wanted(self, presses: Presses) -> list[int]:
        board, states = pressed(self.start, presses), self.start.rules.states
        if self.until == "top row" and not any(board.rows[0]):
            return []
        if self.until == "chased" or (unused := self._unused(presses)) is None:
            return chase_presses(board)
        mends = [top for top, count in enumerate(unused) if count % states]
        return mends if mends or self.until == "mended" else chase_presses(board)

    def _unused(self, presses: Presses) -> list[int] | None:
        """The presses that the table still asks of each top cell; None during a chase."""
        board, mending = pressed(self.start, presses), list(dropwhile(self._row, presses))
        if any(map(self._row, mending)) or (not mending and chase_presses(board)):
            return None
        return [count - mending.count(n) for n, count in enumerate(mending_presses(board))]

    def _row(self, cell: int) -> int:
        return self.start.rules.layout.places[cell][0]

    def _blame(self, presses: Presses, cell: int) -> Mistake | None:
        row, unused = self._row(cell), self._unused(presses)
        if unused is not None and row == 0:
            if unused[cell]:  # presses that cancel may be made or left out
                return None
            return Mistake.MENDED_ALREADY if cell in presses else Mistake.NOT_IN_THE_TABLE
        due = self._row(self.wanted(presses)[0])
        if due == 0:
            return Mistake.NOT_MENDED
        if row == due - 1 and pressed(self.start, presses).cells[cell]:
            return Mistake.ON_THE_LIGHT
        if row == due:
            return Mistake.NOTHING_ABOVE
        return Mistake.TOO_HIGH if row < due else Mistake.TOO_LOW


@dataclass(frozen=True)
class OnePass(Method):
    """Press the `top` row, and chase once."""

    top: Presses = ()

    def wanted(self, presses: Presses) -> list[int]:
        tops = list(Counter(self.top) - Counter(presses))
        return tops or chase_presses(pressed(self.start, presses))

    def _unused(self, presses: Presses) -> None:
        return None

    def _blame(self, presses: Presses, cell: int) -> Mistake | None:
        if len(presses) >= len(self.top):
            return super()._blame(presses, cell)
        return Mistake.REPEATED if cell in presses else Mistake.UNMARKED

    def numbers(self) -> Mapping[int, int]:
        return Counter(self.top)


def lit_among(board: Board, cells: Presses) -> int:
    return sum(board.cells[cell] > 0 for cell in cells)


def _shortening(board: Board) -> list[int]:
    """Every press that is part of a shortest solution."""
    cells: list[int] = sorted(
        {n for plan in shortest_plans(board) for n, count in enumerate(plan) if count}
    )
    return cells
