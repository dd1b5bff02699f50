"""The lessons: their boards, and the sentence or two of each step."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from lightsout import Board, Rules
from lightsout.i18n import N_
from lightsout.play.method import chase, chase_presses
from lightsout.play.progress import Progress
from lightsout.ui.screens.learn import exercise
from lightsout.ui.screens.learn.exercise import Decide, Follow, InPar, LessonStep, Method, OnePass

# Translators: to "chase" is to clear the rows one by one, which drives the lights downward.
CHASE = N_("Chase: from the top row down, press the light below each lit one.")
# Translators: to "mend" is to correct the top row, so that the next chase clears the board.
MEND = N_("Mend: for each lit bottom light in the table, press the top lights shown beside it.")
CHASE_AGAIN = N_("Chase the lights down again.")
CHASING_IS_ENOUGH = N_("On this grid, chasing alone clears every board that can be solved.")
# Translators: the title of a lesson on winning in few moves.
THREE_STARS = N_("A way to three stars")


@dataclass(frozen=True)
class Lesson:
    """Saves and links know it by its `id`. The `title` is still to be translated."""

    id: str
    title: str
    cover: str  # a board for its card
    build: Callable[[], Iterator[LessonStep]]

    @cached_property
    def steps(self) -> tuple[LessonStep, ...]:
        """Built when first needed, which keeps the solver out of the game's start-up."""
        return tuple(self.build())

    def steps_done(self, progress: Progress) -> int:
        done = progress.section("learn", "steps").get(self.id)
        return min(done, len(self.steps)) if isinstance(done, int) and done > 0 else 0

    def is_finished(self, progress: Progress) -> bool:
        return 0 < self.steps_done(progress) == len(self.steps)  # one not begun is not built


def _cells(picture: str) -> tuple[int, ...]:
    """Each cell as often as its digit says."""
    digits = enumerate(picture.replace("/", ""))
    return tuple(cell for cell, digit in digits for _ in range(int(digit)))


def _solved_by(picture: str, states: int = 2) -> Board:
    """The square board that a picture of presses clears."""
    size = picture.count("/") + 1
    return Board.dark(Rules(size, size, states)).after(*_cells(picture) * (states - 1))


def _numbered(cells: tuple[int, ...]) -> dict[int, int]:
    return {cell: number for number, cell in enumerate(cells, 1)}


def _trim(picture: str, states: int = 2) -> Follow:
    """Play a solution, less the presses that cancel."""
    counts = Counter(_cells(picture))
    left = tuple(cell for cell in counts for _ in range(counts[cell] % states))
    trap = exercise.Mistake.EVEN_PRESSES if states == 2 else exercise.Mistake.THREE_PRESSES
    return Follow(_solved_by(picture, states), left, trap, numbers=counts)


def _swap(picture: str, pattern: tuple[int, ...]) -> Follow:
    """Play a solution with its part of a quiet `pattern` swapped for the other part."""
    numbers = _numbered(_cells(picture))
    swapped = tuple(sorted(numbers.keys() ^ pattern))
    return Follow(_solved_by(picture), swapped, exercise.Mistake.SWAPPED_OUT, numbers=numbers)


def _one_pass(picture: str) -> OnePass:
    """Press the top row of a picture of presses, and chase the rest."""
    return OnePass(_solved_by(picture), numbers=Counter(_cells(picture.partition("/")[0])))


def _order() -> Iterator[LessonStep]:
    presses = "1000/0010/0000/0100"
    board, cells = _solved_by(presses), _cells(presses)
    forward, backward = (
        Follow(board, order, in_order=True, numbers=_numbered(order))
        for order in (cells, cells[::-1])
    )
    yield LessonStep(forward, N_("Press the numbered lights in order."))
    yield LessonStep(
        backward,
        N_("Here is the same board. Press the same lights in the opposite order."),
        N_("All dark again. The order of your presses never matters."),
    )
    yield LessonStep(
        InPar(_solved_by("00001/01000/00000/00000/00010")),
        N_("Each press lights a + shape, which an edge can cut. Press the middle of each."),
    )


def _twice() -> Iterator[LessonStep]:
    yield LessonStep(
        Follow(_solved_by("0000/0000/0010/0000"), _cells("0000/0200/0000/0000")),
        N_("Press the ringed light twice."),
        N_("Nothing has changed. The second press cancels the first."),
        is_guided=True,
    )
    yield LessonStep(
        _trim("0200/0003/1000/0040"),
        N_("This solution presses each light as often as its number. Win in two moves instead."),
        N_("With two states, no light ever needs a second press."),
    )


def _overlap() -> Iterator[LessonStep]:
    yield LessonStep(
        Follow(Board.dark(Rules(5, 5)), _cells("00000/00000/01010/00000/00000")),
        N_("Press both ringed lights, and watch the light between them."),
        N_("Where two presses overlap, a light changes twice and ends dark."),
        is_guided=True,
    )
    yield LessonStep(
        InPar(_solved_by("00000/01000/00100/00000/00000")),
        N_("Two presses overlap here. Find them both."),
    )
    yield LessonStep(
        InPar(_solved_by("00000/00000/00010/00010/00000")),
        N_("Presses side by side hide each other: both of their lights are dark. Find them."),
    )
    yield LessonStep(
        InPar(_solved_by("00000/01100/00000/00100/00000")), N_("Now find three presses.")
    )


def _chase() -> Iterator[LessonStep]:
    board = _solved_by("0000/1010/0001/0110")
    yield LessonStep(
        Method(board, "top row"),
        N_("Turn off the top row: press the light below each lit one."),
        N_("The top row is dark. The next row can be cleared in the same way."),
        is_guided=True,
    )
    yield LessonStep(Method(board.after(*chase_presses(board))), CHASE, CHASING_IS_ENOUGH)
    yield LessonStep(
        Method(_solved_by(_LEAVES_LIGHTS), "chased"),
        N_("Now chase the lights down a larger board."),
        N_("Some lights are left in the bottom row. The next lesson clears them."),
    )


def _mend() -> Iterator[LessonStep]:
    chased = chase(_solved_by(_LEAVES_LIGHTS))
    mends = Method(chased).wanted(())
    yield LessonStep(
        Method(chased, "mended"),
        MEND,
        N_("The top row is mended. Bottom lights that are not in the table need nothing."),
        is_guided=True,
        shows_table=True,
    )
    yield LessonStep(Method(chased.after(*mends)), CHASE_AGAIN)
    yield LessonStep(
        Method(Board.parse("00000/00000/00000/00000/11011").after(17, 20)),
        N_("Now use the whole method: chase, mend, and chase again."),
        shows_table=True,
    )
    yield LessonStep(
        Method(Board.parse("000000/000000/000000/000000/000000/100001")),
        N_("Each grid has its own table. Mend this board, then chase."),
        N_("In a level, the table is behind the button at the top of the screen."),
        shows_table=True,
    )


def _stars() -> Iterator[LessonStep]:
    short = _one_pass("00010/00000/01000/00000/00000")
    yield LessonStep(
        Method(short.start, "chased"),
        N_("A first chase only finds the top row. Chase the lights down."),
        N_("The table shows the top row. Now we reset the board."),
        shows_table=True,
    )
    yield LessonStep(short, _TOP_ROW_FIRST, N_("Two moves, and three stars!"), is_guided=True)
    yield LessonStep(
        _one_pass("010010/000000/000000/001000/000001/000000"),
        _TOP_ROW_FIRST,
        N_("In a level, the method’s button remembers your top row."),
    )


def _unsolvable() -> Iterator[LessonStep]:
    yield LessonStep(
        exercise.FreePlay(Board.parse("10000/00000/00000/00000/00000"), most=4),
        N_("Press any four lights. Watch how many lights are lit in the dashed pattern."),
        N_("The count stays odd whatever you press, so it can never reach zero."),
        pattern=_COLUMNS,
        shows_count=True,
    )
    yield LessonStep(
        Decide(Board.parse("10000/00110/01000/00000/00001"), _COLUMNS),
        N_("Clear this board, or say that it cannot be solved."),
        N_("Right: the count is odd, so no solution exists."),
        pattern=_COLUMNS,
    )
    yield LessonStep(
        Decide(_solved_by("00000/00000/01000/00010/00000"), _ROWS),
        N_("This grid has a second pattern. The count in the first is even. Decide again."),
        N_("Two even counts mean that a solution exists. Every level in this game has one."),
        pattern=_ROWS,
    )


def _quiet() -> Iterator[LessonStep]:
    ring = _cells("0110/1001/1001/0110")
    two_ways, threes = _one_pass("0100/0000/0000/0001"), _cells("0120/2001/1002/0210")
    yield LessonStep(
        Follow(_solved_by("0000/0100/0000/0000"), ring),
        N_("Press all the ringed lights."),
        N_("The board is as it was. Presses that change nothing make a quiet pattern."),
        is_guided=True,
    )
    yield LessonStep(
        _swap("0010/1001/1001/0100", ring),
        N_("The numbered presses win. Press the rest of the dashed quiet pattern instead."),
        N_("Two moves instead of six!"),
        pattern=ring,
    )
    yield LessonStep(
        _swap("10101/10001/01000/00101/00100", _COLUMNS),
        N_("Swap again inside the pattern. The numbered press outside it is still needed."),
        N_("A solution with more than half of a quiet pattern can always be shortened."),
        pattern=_COLUMNS,
    )
    yield LessonStep(
        OnePass(two_ways.start),
        N_("Quiet patterns give a board several top rows. First chase with none pressed."),
        N_("That took six moves. Another top row may need fewer."),
    )
    yield LessonStep(
        two_ways,
        _TOP_ROW_FIRST,
        N_("Two moves! Try top rows with few presses first, and keep the best."),
    )
    yield LessonStep(
        Follow(_solved_by("0000/0100/0000/0000", 3), threes, numbers=Counter(threes)),
        N_("Three states have quiet patterns too. Press each light as often as its number."),
        N_("The board is as it was. Add this pattern to a solution, and it still wins."),
    )
    yield LessonStep(
        _trim("0330/3103/3003/0331", 3),
        N_("Here that pattern was added to a solution. Three presses cancel: skip every 3."),
        N_("The pattern has made the solution much shorter."),
    )


def _three() -> Iterator[LessonStep]:
    yield LessonStep(
        Follow(Board.dark(Rules(3, 3, 3)), _cells("000/030/000")),
        N_("Press the ringed light three times."),
        N_("Lights go from off to dim to bright, and then off again."),
        is_guided=True,
    )
    yield LessonStep(
        InPar(_solved_by("0000/0100/0000/0002", 3)),
        N_("A bright light needs one press, and a dim light needs two. Clear the board."),
    )
    yield LessonStep(
        Method(_solved_by("0000/1020/0100/0002", 3)),
        N_("Chase: press once below a bright light, and twice below a dim one."),
    )
    yield LessonStep(
        Method(chase(_solved_by("1000/0000/0000/0000", 3))),
        N_("Use the table once for a bright bottom light, and twice for a dim one. Then chase."),
        shows_table=True,
    )


_TOP_ROW_FIRST = N_("Press the numbered top lights first. Then chase once.")
_LEAVES_LIGHTS = "00010/01000/00000/10001/00000"  # presses; a chase does not find the first
# Two quiet patterns of 5×5. Its only other one is their sum.
_COLUMNS = _cells("10101/10101/00000/10101/10101")
_ROWS = _cells("11011/00000/11011/00000/11011")

LESSONS = {
    lesson.id: lesson
    for lesson in (
        Lesson("order", N_("Any order"), "1100/1000/0001/0011", _order),
        Lesson("twice", N_("Pressing twice"), "0100/1110/0100/0000", _twice),
        Lesson("overlap", N_("Overlapping presses"), "00000/01010/11011/01010/00000", _overlap),
        # Translators: clearing the rows one by one, which drives the lights downward.
        Lesson("chase", N_("Chasing the lights"), "0000/0000/1011/0110", _chase),
        # Translators: correcting the top row, so that the next chase clears the board.
        Lesson("mend", N_("Mending the top row"), "00010/00000/00000/00000/00111", _mend),
        Lesson("stars", THREE_STARS, "01010/00000/00100/01110/00100", _stars),
        Lesson("unsolvable", N_("Unsolvable boards"), "1000/0000/0000/0000", _unsolvable),
        Lesson("three", N_("Three states"), "012/120/201", _three),
        # Translators: sets of presses that together change no light.
        Lesson("quiet", N_("Quiet patterns"), "0110/1001/1001/0110", _quiet),
    )
}
