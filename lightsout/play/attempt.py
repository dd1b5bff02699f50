"""One try at a board. An attempt plus a move gives a new attempt, so a save is a list of moves."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import Literal, NamedTuple, Self

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.rules import Cell
from lightsout.solver import Unsolvable, solve

MAX_HINTS = 3
MAX_UNDO = 500
MAX_LOG = 30_000  # characters; about 10,000 moves

_MOVE = re.compile(r"([ph])(\d{1,2})\.(\d{1,2})|([ur])")


class Move(NamedTuple):
    kind: Literal["press", "hint", "undo", "redo"]
    cell: Cell = (0, 0)

    def __str__(self) -> str:
        """Such as `p2.3` or `u`."""
        place = f"{self.cell[0]}.{self.cell[1]}" if self.kind in ("press", "hint") else ""
        return self.kind[0] + place


UNDO, REDO = Move("undo"), Move("redo")


def read_moves(log: str) -> list[Move]:
    """The moves in an attempt's `log`, such as `p2.3uh0.1`."""
    if _MOVE.sub("", log):
        raise InputError("this is not a list of moves")
    steps = {"u": UNDO, "r": REDO}
    return [
        steps[step] if step else Move("hint" if kind == "h" else "press", (int(row), int(column)))
        for kind, row, column, step in _MOVE.findall(log)
    ]


@dataclass(frozen=True)
class Attempt:
    """Undo and redo walk along `trail` for free, but a click once made stays counted."""

    start: Board
    trail: tuple[Board, ...]
    cursor: int = 0
    clicks: int = 0
    hints: int = 0
    log: str = ""
    reviewed: bool = False  # played straight after a review, which showed a solution

    @classmethod
    def begin(cls, board: Board) -> Self:
        return cls(board, (board,))

    @classmethod
    def replay(cls, board: Board, log: str) -> Self:
        """The attempt whose `log` this is."""
        if len(log) > MAX_LOG:
            raise InputError("this is not a list of moves")
        return reduce(cls.push, read_moves(log), cls.begin(board))

    @property
    def board(self) -> Board:
        return self.trail[self.cursor]

    @property
    def is_won(self) -> bool:
        return self.board.is_solved

    @property
    def hints_left(self) -> int:
        return MAX_HINTS - self.hints

    def allows(self, move: Move) -> bool:
        if self.is_won:
            return False
        if move.kind == "undo":
            return self.cursor > 0
        if move.kind == "redo":
            return self.cursor < len(self.trail) - 1
        return self.start.rules.can_press(move.cell) and (
            move.kind != "hint" or self.hints_left > 0
        )

    def push(self, move: Move) -> Self:
        if not self.allows(move):
            raise InputError(f"the move {move} cannot be made here")
        log = f"{self.log}{move}"
        if move.kind in ("undo", "redo"):
            return replace(self, cursor=self.cursor + (1 if move == REDO else -1), log=log)
        trail = (*self.trail[: self.cursor + 1][-MAX_UNDO:], self.board.press(*move.cell))
        hints = self.hints + (move.kind == "hint")
        return replace(
            self, trail=trail, cursor=len(trail) - 1, clicks=self.clicks + 1, hints=hints, log=log
        )

    def hint(self) -> Move:
        """A press from a shortest plan for the present position."""
        return Move("hint", solve(self.board).cells[0])

    def fewest_clicks(self) -> int:
        """The lowest count at which this attempt can still end, undoing first if that helps."""
        fewest, index = _par(self.trail[0]), 1
        while index < len(self.trail):
            par = _par(self.trail[index])
            fewest = min(fewest, par)
            # A press lowers the par by one at most, so the boards passed over are no better.
            index += par - fewest + 1
        return self.clicks + fewest


@lru_cache(maxsize=2 * MAX_UNDO)
def _par(board: Board) -> int:
    try:
        return solve(board).clicks
    except Unsolvable:
        return -1
