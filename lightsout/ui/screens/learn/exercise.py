"""One step of a lesson on the table: its board, and the reply to each press."""

from collections.abc import Callable
from dataclasses import dataclass

from lightsout.board import Board
from lightsout.i18n import N_, _
from lightsout.play.tasks import (
    UNSOLVABLE,
    Decide,
    Mistake,
    Play,
    Presses,
    Swap,
    Task,
    Trim,
    pressed,
)
from lightsout.ui.components.board import board_grid, cell_label
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Html, tag

ALL_DARK = N_("All dark. Well done!")

REPLIES = {
    Mistake.UNMARKED: N_("That light is not marked. Press a marked one."),
    Mistake.TOO_EARLY: N_("That light comes later. Follow the numbers."),
    Mistake.REPEATED: N_("You have pressed that light already. Another press would cancel that."),
    Mistake.EVEN_PRESSES: N_("That number is even, so those presses cancel each other."),
    Mistake.THREE_PRESSES: N_("Three presses cancel, so that light needs none."),
    Mistake.BESIDE_THE_MIDDLE: N_("Almost! That light is beside the one to press."),
    Mistake.LIGHTS_MORE: N_("That press would turn on more lights than it turns off."),
    Mistake.DECOY: N_("That press looks useful, but it leads to a longer solution."),
    Mistake.ON_THE_LIGHT: N_("Press the light below a lit one, not the lit one itself."),
    Mistake.TOO_HIGH: N_("That is too high. Press just below the highest lit row."),
    Mistake.TOO_LOW: N_("That is too low. Finish the highest lit row first."),
    Mistake.NOTHING_ABOVE: N_("The light above that one is already off."),
    Mistake.NOT_IN_THE_TABLE: N_("No lit bottom light has that press beside it in the table."),
    Mistake.MENDED_ALREADY: N_("You have pressed that light as often as the table says."),
    Mistake.NOT_MENDED: N_("The table still asks for a press in the top row."),
    Mistake.COUNT_IS_ODD: N_("The pattern has an odd count of lit lights. No press changes that."),
    Mistake.COUNT_IS_EVEN: N_("The count is even in both patterns, so there is a solution."),
    Mistake.SWAPPED_OUT: N_("Inside the pattern, press only the lights without a number."),
}

_MISTAKES_BEFORE_HELP = 2


@dataclass(frozen=True)
class LessonStep:
    """The texts are still to be translated. The `moral` is said once the task is done."""

    task: Task
    prompt: str
    moral: str = ALL_DARK
    is_guided: bool = False  # the right presses are ringed
    pattern: Presses = ()  # lights with a dashed outline
    shows_count: bool = False  # of the pattern's lit lights
    shows_table: bool = False


class Exercise:
    """A mistaken press is answered and not made, so the board never strays from the lesson."""

    def __init__(self, step: LessonStep, on_press: Callable[[], None] = lambda: None) -> None:
        self.step, self._on_press = step, on_press
        self.restore(())

    def restore(self, presses: Presses) -> None:
        """Start again, and make as many of `presses` as the task accepts."""
        self.presses: Presses = ()
        self._refused: list[int] = []
        self._is_hinted = False
        for cell in presses:
            if not self._accepts(cell):
                break
            self.presses += (cell,)

    def _accepts(self, cell: int) -> bool:
        task = self.step.task
        exists = 0 <= cell < task.start.rules.cell_count or (
            cell == UNSOLVABLE and self.asks_if_solvable
        )
        return exists and not self.is_done and not task.mistake(self.presses, cell)

    @property
    def board(self) -> Board:
        return pressed(self.step.task.start, self.presses)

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
            return tag("span.mistake", _(REPLIES[mistake]))
        return None

    def grid(self) -> Html:
        task, board, ringed, pattern = self.step.task, self.board, self.ringed, self.step.pattern
        numbers = task.numbers()

        def extras(cell: int) -> dict[str, object]:
            notes = (
                (True, cell_label(board, cell)),
                # Translators: spoken, of a light with a number written on it.
                (cell in numbers, _("number {number}").format(number=numbers.get(cell))),
                # Translators: spoken, of a light that has a ring around it.
                (cell in ringed, _("ringed")),
                (cell in pattern, _("in the pattern")),
            )
            return {
                "aria_label": ", ".join(note for applies, note in notes if applies),
                "data_hinted": cell in ringed,
                "data_dashed": cell in pattern,
            }

        ticked = self.presses if isinstance(task, Trim | Swap) else ()
        overlays = dict.fromkeys(ticked, tag("span.stamp", icon("saved")))
        overlays |= dict.fromkeys(self._refused[-1:], tag("span.stamp.refused", icon("close")))
        return board_grid(
            board,
            self.press,
            marks=numbers,
            live=not self.is_done,
            forecast=isinstance(task, Play),  # any other task may refuse the press
            extras=extras,
            overlays=overlays,
        )
