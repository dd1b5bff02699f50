"""One try at a board. An attempt plus a move gives a new attempt, so a save is a list of moves."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from typing import Literal, NamedTuple, Self, TypeAlias

from lightsout import Board, InputError, SearchTooLarge, Unsolvable, solve
from lightsout.layout import Layout

MAX_HINTS = 3
MAX_UNDO = 500
MAX_LOG = 30_000  # characters; about 10,000 moves

Impasse: TypeAlias = Literal["dead end", "too deep"]

_MOVE = re.compile(r"([ph])(\d{1,2})\.(\d{1,2})|([ur])")


class BoardMove(NamedTuple):
    kind: Literal["press", "hint", "undo", "redo"]
    cell: int = 0

    def text(self, layout: Layout) -> str:
        """Such as `u`, or `p2.3`, which gives the cell's row and column."""
        if self.kind in ("undo", "redo"):
            return self.kind[0]
        return "{}{}.{}".format(self.kind[0], *layout.places[self.cell])


UNDO, REDO = BoardMove("undo"), BoardMove("redo")


def read_moves(log: str, layout: Layout) -> list[BoardMove]:
    """The moves in an attempt's `log`, such as `p2.3uh0.1`."""
    if _MOVE.sub("", log):
        raise InputError("this is not a list of moves")
    moves = []
    for kind, row, column, step in _MOVE.findall(log):
        if step:
            moves.append(UNDO if step == "u" else REDO)
        elif (cell := layout.cell_at(int(row), int(column))) is None:
            raise InputError(f"the move {kind}{row}.{column} cannot be made here")
        else:
            moves.append(BoardMove("hint" if kind == "h" else "press", cell))
    return moves


@dataclass(frozen=True)
class Attempt:
    """Undo and redo walk along `trail` for free, but a click once made stays counted."""

    start: Board
    trail: tuple[Board, ...]
    cursor: int = 0
    clicks: int = 0
    hints: int = 0
    moves: tuple[BoardMove, ...] = ()
    reviewed: bool = False  # played straight after a review, which showed a solution

    @classmethod
    def begin(cls, board: Board) -> Self:
        return cls(board, (board,))

    @classmethod
    def pressed(cls, board: Board, cells: Iterable[int]) -> Self:
        return reduce(cls.push, (BoardMove("press", cell) for cell in cells), cls.begin(board))

    @classmethod
    def replay(cls, board: Board, log: str) -> Self:
        """The attempt whose `log` this is."""
        if len(log) > MAX_LOG:
            raise InputError("this is not a list of moves")
        return reduce(cls.push, read_moves(log, board.rules.layout), cls.begin(board))

    @property
    def words(self) -> list[str]:
        """Each move as text."""
        layout = self.start.rules.layout
        return [move.text(layout) for move in self.moves]

    @property
    def log(self) -> str:
        return "".join(self.words)

    @property
    def board(self) -> Board:
        return self.trail[self.cursor]

    @property
    def is_won(self) -> bool:
        return self.board.is_solved

    is_over = is_won  # an attempt cannot be lost

    @property
    def hints_left(self) -> int:
        return MAX_HINTS - self.hints

    def allows(self, move: BoardMove) -> bool:
        if self.is_won:
            return False
        if move.kind == "undo":
            return self.cursor > 0
        if move.kind == "redo":
            return self.cursor < len(self.trail) - 1
        return self.board.can_press(move.cell) and (move.kind != "hint" or self.hints_left > 0)

    def push(self, move: BoardMove) -> Self:
        if not self.allows(move):
            raise InputError(f"the move {move.text(self.start.rules.layout)} cannot be made here")
        moves = (*self.moves, move)
        if move.kind in ("undo", "redo"):
            return replace(self, cursor=self.cursor + (1 if move == REDO else -1), moves=moves)
        trail = (*self.trail[: self.cursor + 1][-MAX_UNDO:], self.board.after(move.cell))
        clicks, hints = self.clicks + 1, self.hints + (move.kind == "hint")
        return replace(
            self, trail=trail, cursor=len(trail) - 1, clicks=clicks, hints=hints, moves=moves
        )

    def hint(self) -> BoardMove:
        """A press from a shortest plan for the present position."""
        return BoardMove("hint", solve(self.board).order[0])

    @property
    def impasse(self) -> Impasse | None:
        """Why there can be no hint here. Only where the order matters can a press bring it on."""
        return prospect(self.board).impasse if self.start.rules.lit_only else None

    @cached_property
    def fewest_clicks(self) -> int:
        """The lowest count at which this attempt can still end, undoing first if that helps."""
        fewest, index = prospect(self.trail[0]).par, 1
        while index < len(self.trail):
            par = prospect(self.trail[index]).par
            fewest = min(fewest, par)
            # A press lowers the par by one at most, so the boards passed over are no better.
            index += par - fewest + 1
        return self.clicks + fewest


class Prospect(NamedTuple):
    par: int  # at an impasse, a lower bound
    impasse: Impasse | None = None


@lru_cache(maxsize=2 * MAX_UNDO)
def prospect(board: Board) -> Prospect:
    """How far a board in the middle of play is from its goal."""
    try:
        return Prospect(solve(board).clicks)
    except Unsolvable:
        return Prospect(MAX_LOG, "dead end")
    except SearchTooLarge:
        if not board.rules.lit_only:
            raise
        free = Board(replace(board.rules, lit_only=False), board.cells)
        return Prospect(solve(free).clicks, "too deep")
