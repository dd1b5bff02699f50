"""One step of a lesson: what it asks for, its board, and the reply to each press."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from itertools import dropwhile
from typing import Literal, TypeAlias

from lightsout.board import Board
from lightsout.i18n import N_, _
from lightsout.play.method import chase_presses, mending_presses
from lightsout.solver import shortest_plans
from lightsout.ui.components.board import Trim, board_grid
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Html, tag

PressList: TypeAlias = tuple[int, ...]

UNSOLVABLE = -1  # stands among the presses for the answer that no plan exists
ALL_DARK = N_("All dark. Well done!")

_MISTAKES_BEFORE_HELP = 2


class Mistake(Enum):
    UNMARKED = N_("That light is not marked. Press a marked one.")
    TOO_EARLY = N_("That light comes later. Follow the numbers.")
    REPEATED = N_("You have pressed that light already. Another press would cancel that.")
    EVEN_PRESSES = N_("That number is even, so those presses cancel each other.")
    THREE_PRESSES = N_("Three presses cancel, so that light needs none.")
    BESIDE_THE_MIDDLE = N_("Almost! That light is beside the one to press.")
    LIGHTS_MORE = N_("That press would turn on more lights than it turns off.")
    DECOY = N_("That press looks useful, but it leads to a longer solution.")
    ON_THE_LIGHT = N_("Press the light below a lit one, not the lit one itself.")
    TOO_HIGH = N_("That is too high. Press just below the highest lit row.")
    TOO_LOW = N_("That is too low. Finish the highest lit row first.")
    NOTHING_ABOVE = N_("The light above that one is already off.")
    NOT_IN_THE_TABLE = N_("No lit bottom light has that press beside it in the table.")
    MENDED_ALREADY = N_("You have pressed that light as often as the table says.")
    NOT_MENDED = N_("The table still asks for a press in the top row.")
    COUNT_IS_ODD = N_("The pattern has an odd count of lit lights. No press changes that.")
    COUNT_IS_EVEN = N_("The count is even in both patterns, so there is a solution.")
    SWAPPED_OUT = N_("Inside the pattern, press only the lights without a number.")


@dataclass(frozen=True)
class Task(ABC):
    """It keeps no state: it is asked about the presses accepted so far."""

    start: Board
    numbers: Mapping[int, int] = field(default_factory=dict, kw_only=True)  # on the lights

    @abstractmethod
    def wanted(self, presses: PressList) -> list[int]:
        """The presses that lead on from here. There are none once the task is done."""

    def mistake(self, presses: PressList, cell: int) -> Mistake | None:
        """What is wrong with pressing `cell` next, if anything."""
        return None if cell in self.wanted(presses) else self._blame(presses, cell)

    def _blame(self, presses: PressList, cell: int) -> Mistake | None:
        return None

    def after(self, presses: PressList) -> Board:
        return self.start.after(*(cell for cell in presses if cell != UNSOLVABLE))


@dataclass(frozen=True)
class FreePlay(Task):
    """Clear the board in any way, or stop after `most` presses."""

    most: int | None = None

    def wanted(self, presses: PressList) -> list[int]:
        if self.most is None:
            return _shortening(self.after(presses))[:1]
        places = enumerate(self.start.rules.layout.places)
        diagonal = [cell for cell, (row, column) in places if row == column]
        return diagonal[len(presses) : self.most][:1]


@dataclass(frozen=True)
class Follow(Task):
    """Make the given presses. To press any other light that has a number is the mistake `trap`."""

    cells: PressList
    trap: Mistake | None = None
    in_order: bool = False

    def wanted(self, presses: PressList) -> list[int]:
        return list(Counter(self.cells) - Counter(presses))[: 1 if self.in_order else None]

    def _blame(self, presses: PressList, cell: int) -> Mistake | None:
        if cell in presses:
            return Mistake.REPEATED
        if cell in self.cells:
            return Mistake.TOO_EARLY
        return self.trap if cell in self.numbers else Mistake.UNMARKED


@dataclass(frozen=True)
class InPar(Task):
    """Clear the board in par."""

    def wanted(self, presses: PressList) -> list[int]:
        return _shortening(self.after(presses))

    def _blame(self, presses: PressList, cell: int) -> Mistake:
        board = self.after(presses)
        if presses.count(cell) == board.rules.states - 1:
            return Mistake.REPEATED
        is_beside = set(board.rules.layout.neighbours[cell]) & set(self.wanted(presses))
        if is_beside and board.cells[cell]:
            return Mistake.BESIDE_THE_MIDDLE
        return Mistake.LIGHTS_MORE if board.after(cell).lit > board.lit else Mistake.DECOY


@dataclass(frozen=True)
class Decide(InPar):
    """Answer `UNSOLVABLE` if an odd number of a quiet `pattern` is lit, or else clear the board."""

    pattern: PressList

    @property
    def _is_odd(self) -> bool:
        return lit_among(self.start, self.pattern) % 2 == 1

    def wanted(self, presses: PressList) -> list[int]:
        if self._is_odd:
            return [] if presses else [UNSOLVABLE]
        return super().wanted(presses)

    def _blame(self, presses: PressList, cell: int) -> Mistake:
        if self._is_odd:
            return Mistake.COUNT_IS_ODD
        return Mistake.COUNT_IS_EVEN if cell == UNSOLVABLE else super()._blame(presses, cell)


@dataclass(frozen=True)
class Method(Task):
    """Chase, mend and chase again, as far as `until`."""

    until: Literal["top row", "chased", "mended", "solved"] = "solved"

    def wanted(self, presses: PressList) -> list[int]:
        board, states = self.after(presses), self.start.rules.states
        if self.until == "top row" and not any(board.rows[0]):
            return []
        if self.until == "chased" or (unused := self._unused(presses)) is None:
            return chase_presses(board)
        mends = [top for top, count in enumerate(unused) if count % states]
        return mends if mends or self.until == "mended" else chase_presses(board)

    def _unused(self, presses: PressList) -> list[int] | None:
        """The presses that the table still asks of each top cell; None during a chase."""
        board, mending = self.after(presses), list(dropwhile(self._row, presses))
        if any(map(self._row, mending)) or (not mending and chase_presses(board)):
            return None
        return [count - mending.count(n) for n, count in enumerate(mending_presses(board))]

    def _row(self, cell: int) -> int:
        return self.start.rules.layout.places[cell][0]

    def _blame(self, presses: PressList, cell: int) -> Mistake | None:
        row, unused = self._row(cell), self._unused(presses)
        if unused is not None and row == 0:
            if unused[cell]:  # presses that cancel may be made or left out
                return None
            return Mistake.MENDED_ALREADY if cell in presses else Mistake.NOT_IN_THE_TABLE
        due = self._row(self.wanted(presses)[0])
        if due == 0:
            return Mistake.NOT_MENDED
        if row == due - 1 and self.after(presses).cells[cell]:
            return Mistake.ON_THE_LIGHT
        if row == due:
            return Mistake.NOTHING_ABOVE
        return Mistake.TOO_HIGH if row < due else Mistake.TOO_LOW


@dataclass(frozen=True)
class OnePass(Method):
    """Press each top light as often as its number, and chase once."""

    def wanted(self, presses: PressList) -> list[int]:
        return list(Counter(self.numbers) - Counter(presses)) or chase_presses(self.after(presses))

    def _unused(self, presses: PressList) -> None:
        return None

    def _blame(self, presses: PressList, cell: int) -> Mistake | None:
        if len(presses) >= sum(self.numbers.values()):
            return super()._blame(presses, cell)
        return Mistake.REPEATED if cell in presses else Mistake.UNMARKED


def lit_among(board: Board, cells: PressList) -> int:
    return sum(board.cells[cell] > 0 for cell in cells)


def _shortening(board: Board) -> list[int]:
    """Every press that is part of a shortest solution."""
    return sorted({n for plan in shortest_plans(board) for n, count in enumerate(plan) if count})


@dataclass(frozen=True)
class LessonStep:
    """The texts are still to be translated. The `moral` is said once the task is done."""

    task: Task
    prompt: str
    moral: str = ALL_DARK
    is_guided: bool = False  # the right presses are ringed
    pattern: PressList = ()  # lights with a dashed outline
    shows_count: bool = False  # of the pattern's lit lights
    shows_table: bool = False


class Exercise:
    """A mistaken press is answered and not made, so the board never strays from the lesson."""

    def __init__(self, step: LessonStep, on_press: Callable[[], None] = lambda: None) -> None:
        self.step, self._on_press = step, on_press
        self.restore(())

    def restore(self, presses: PressList) -> None:
        """Start again, and make as many of `presses` as the task accepts."""
        self.presses: PressList = ()
        self._refused: list[int] = []
        self._is_hinted = False
        for cell in presses:
            if not self._accepts(cell):
                break
            self.presses += (cell,)

    def _accepts(self, cell: int) -> bool:
        exists = cell != UNSOLVABLE or self.asks_if_solvable
        return exists and not self.is_done and not self.step.task.mistake(self.presses, cell)

    @property
    def board(self) -> Board:
        return self.step.task.after(self.presses)

    @property
    def is_done(self) -> bool:
        return not self.step.task.wanted(self.presses)

    @property
    def asks_if_solvable(self) -> bool:
        return isinstance(self.step.task, Decide)

    @property
    def ringed(self) -> list[int]:
        wanted = self.step.task.wanted(self.presses)
        needs_help = self._is_hinted or len(self._refused) >= _MISTAKES_BEFORE_HELP
        return wanted if self.step.is_guided else wanted[:needs_help]

    def press(self, cell: int) -> None:
        if not self._accepts(cell):
            self._refused = [*self._refused[-_MISTAKES_BEFORE_HELP:], cell]
            return
        self.presses += (cell,)
        self._refused, self._is_hinted = [], False
        self._on_press()

    def hint(self) -> None:
        self._is_hinted = True

    def reply(self) -> Html | None:
        """The moral, or what was wrong with the last press."""
        if self.is_done:
            return tag("strong.good", _(self.step.moral))
        if self._refused and (mistake := self.step.task.mistake(self.presses, self._refused[-1])):
            return tag("span.mistake", _(mistake.value))
        return None

    def grid(self) -> Html:
        task, ringed, numbers = self.step.task, self.ringed, self.step.task.numbers
        ticked = self.presses if isinstance(task, Follow) and task.trap else ()
        stamps = dict.fromkeys(ticked, tag("span.stamp", icon("saved")))
        stamps |= dict.fromkeys(self._refused[-1:], tag("span.stamp.refused", icon("close")))

        def trim(cell: int) -> Trim:
            is_ringed, is_dashed = cell in ringed, cell in self.step.pattern
            notes = (
                # Translators: spoken, of a light with a number written on it.
                _("number {number}").format(number=numbers[cell]) if cell in numbers else "",
                # Translators: spoken, of a light that has a ring around it.
                _("ringed") if is_ringed else "",
                _("in the pattern") if is_dashed else "",
            )
            return Trim(notes, numbers.get(cell), stamps.get(cell), is_ringed, is_dashed)

        is_free = isinstance(task, FreePlay)  # any other task may refuse the press
        return board_grid(self.board, self.press, trim, live=not self.is_done, forecast=is_free)
