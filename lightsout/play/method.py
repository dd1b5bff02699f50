"""The method that the game teaches: chase the lights down, mend the top row, and chase again.

Once the top row's presses are chosen, chasing forces all the others. What is then left in the
bottom row is linear in those presses. So a table needs a line only for a basis of the bottom rows
that can be left, and in echelon form each line belongs to one light, which no other line has lit.

A first chase therefore only finds the top row. Pressing that row first and chasing once wins with
no wasted press, and every such win is a shortest one, unless quiet patterns give other top rows.

A player who follows the method makes many moves, but is not stuck.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple, TypeAlias

from lightsout import Board, Rules
from lightsout.linear import row_reduce, system
from lightsout.play.attempt import Attempt, prospect
from lightsout.quiet import quiet_plans

TopRow: TypeAlias = tuple[int, ...]  # how often each cell of the top row is pressed

_FEWEST_MOVES, _TIMES_PAR = 20, 3  # that a player has made before they can be stuck
_NEARLY_WON = 2  # moves from the goal
_PLAIN_TO_SEE = 4  # the highest par at which spotting the presses is quicker than the method


class Mend(NamedTuple):
    """A line of the table. Each time that it is used takes the bottom light one state on."""

    column: int  # of the bottom light
    presses: TopRow


def has_method(rules: Rules) -> bool:
    """Whether the method holds as it is worded. In two rows, mending would change the bottom."""
    return rules.is_classic and rules.states <= 3 and rules.height >= 3


def chase_presses(board: Board) -> list[int]:
    """The cells below the lights of the highest lit row; none if only the bottom row is left."""
    for below, lights in enumerate(board.rows[:-1], 1):
        if any(lights):
            return [below * len(lights) + column for column, light in enumerate(lights) if light]
    return []


def chase(board: Board) -> Board:
    """Drive every light down to the bottom row.

    >>> print(chase(Board.parse("100/000/000")))
    000/000/101
    """
    return board.after(*one_pass(board, ()))


def needs_mending(board: Board) -> bool:
    return not (board.is_solved or chase_presses(board))


def _chases(attempt: Attempt) -> list[Board | None]:
    """For each press that stands, the board that it left if it was a press of a chase."""
    return [
        after if after in map(before.after, chase_presses(before)) else None
        for before, after in pairwise(attempt.trail[: attempt.cursor + 1])
    ]


def is_mostly_chased(attempt: Attempt) -> bool:
    return 2 * sum(map(bool, _chases(attempt))) > attempt.cursor


def being_mended(attempt: Attempt) -> Board | None:
    """The board as a chase left it, if only the top row has been pressed since."""
    lower_rows, latest_first = attempt.board.rows[2:], attempt.trail[attempt.cursor :: -1]
    since = takewhile(lambda board: board.rows[2:] == lower_rows, latest_first)
    return next(filter(needs_mending, since), None)


@lru_cache(maxsize=16)
def mending_table(rules: Rules) -> tuple[Mend, ...]:
    """The table for rules that have the method. It is empty where chasing alone wins.

    >>> [(line.column, line.presses) for line in mending_table(Rules(5, 5))]
    [(0, (0, 0, 0, 1, 1)), (1, (0, 1, 0, 0, 1)), (2, (0, 0, 0, 1, 0))]
    """
    width, states, solver = rules.width, rules.states, system(rules)
    left = (chase(Board.dark(rules).after(column)).rows[-1] for column in range(width))
    columns, bottoms = row_reduce(list(map(bytes, left)), states)
    table = []
    for column, bottom in zip(columns, bottoms, strict=False):
        # Negated, so that the line's own light is one press from off.
        plan = solver.plan([0] * (rules.cell_count - width) + [-v % states for v in bottom])
        assert plan, "chasing left this row, so it can be cleared"
        table.append(Mend(column, min(_equivalents(rules, plan[:width]), key=sum)))
    return tuple(table)


def mending_presses(board: Board) -> list[int]:
    """How often the table asks for each top cell, given the bottom row. Nothing is cancelled."""
    rules, bottom = board.rules, board.rows[-1]
    uses = [(line, -bottom[line.column] % rules.states) for line in mending_table(rules)]
    return [sum(line.presses[n] * times for line, times in uses) for n in range(rules.width)]


@lru_cache(maxsize=16)
def top_rows(board: Board) -> list[TopRow]:
    """Every top row after which one chase wins: the table's, then those with the fewest presses.

    >>> top_rows(Board.parse("11000/10000/00000/00000/00000"))
    [(0, 1, 0, 1, 1), (1, 0, 0, 0, 0), (0, 0, 1, 0, 1), (1, 1, 1, 1, 0)]
    """
    found = tuple(count % board.rules.states for count in mending_presses(chase(board)))
    return sorted(_equivalents(board.rules, found), key=lambda row: (row != found, sum(row), row))


def one_pass(board: Board, top: TopRow) -> list[int]:
    """The presses of `top`, and of the chase that follows them."""
    presses = [cell for cell, count in enumerate(top) for _ in range(count)]
    board = board.after(*presses)
    while cells := chase_presses(board):
        presses.append(cells[0])
        board = board.after(cells[0])
    return presses


def _equivalents(rules: Rules, top: Sequence[int]) -> list[TopRow]:
    """`top` plus the top row of each quiet pattern, which chasing turns into the whole pattern."""
    plan = bytes(top).ljust(rules.cell_count, b"\0")
    return [tuple(other[: rules.width]) for other in quiet_plans(system(rules)).every(plan)]


def is_stuck(attempt: Attempt, par: int, moves: int) -> bool:
    """`moves` counts those of earlier attempts at this sitting too."""
    if moves < max(_FEWEST_MOVES, _TIMES_PAR * par) or prospect(attempt.board).par <= _NEARLY_WON:
        return False
    if not has_method(attempt.start.rules):
        return True
    # The method has gone wrong only when a second chase leaves lights.
    chases = _chases(attempt)
    failed_chases = sum(map(needs_mending, filter(None, chases)))
    return failed_chases >= 2 or not (any(chases[-1:]) or being_mended(attempt))


def helpful_lessons(attempt: Attempt, par: int) -> list[str]:
    """The lessons that bear on this attempt, the most fitting first."""
    rules = attempt.start.rules
    if not has_method(rules):
        return ["twice"] if rules.states == 2 and not rules.lit_only else []
    has_chased = any(map(needs_mending, attempt.trail[1:]))
    lessons = (
        (par <= _PLAIN_TO_SEE, "overlap" if rules.states == 2 else "three"),
        (not has_chased, "chase"),
        (bool(mending_table(rules)), "mend"),
        (rules.states == 3, "three"),
    )
    return [lesson for helps, lesson in lessons if helps]
