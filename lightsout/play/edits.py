"""The edits by which designers and players draw a board. Each takes one and gives a new one."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import mul
from typing import Any

from lightsout import Board, InputError
from lightsout.layout import Grid
from lightsout.linear import system


def painted(board: Board, cell: int) -> Board:
    """One light moved on to its next state."""
    if cell in board.rules.hole_cells:
        raise InputError("that cell is a hole, so it has no light")
    cells = list(board.cells)
    cells[cell] = (cells[cell] + 1) % board.rules.states
    return Board(board.rules, tuple(cells))


def pressed(board: Board, cell: int) -> Board:
    """A press played backwards, so that one click on `cell` takes it back, whatever the states."""
    rules = board.rules
    if cell not in rules.buttons:
        cause = "a hole" if cell in rules.hole_cells else "locked"
        raise InputError(f"that cell is {cause}, so it cannot be pressed")
    steps = ((value - (n in rules.effects[cell])) for n, value in enumerate(board.cells))
    return Board(rules, tuple(value % rules.states for value in steps))


def lock_toggled(board: Board, cell: int) -> Board:
    return Board(board.rules.with_locked(board.rules.locked_cells ^ {cell}), board.cells)


def with_holes(board: Board, holes: Collection[int]) -> Board:
    rules = board.rules.with_holes(holes)
    if not rules.lights:
        raise InputError("a board needs at least one light")
    return Board(rules, tuple(0 if n in holes else value for n, value in enumerate(board.cells)))


def hole_toggled(board: Board, cell: int) -> Board:
    return with_holes(board, board.rules.hole_cells ^ {cell})


def goal_painted(board: Board, cell: int) -> Board:
    """One light of the goal moved on to its next state."""
    goal = list(board.rules.goal or board.goal.cells)
    goal[cell] = painted(board.goal, cell).cells[cell]
    return Board(replace(board.rules, goal=tuple(goal)), board.cells)


def with_rules(board: Board, **settings: Any) -> Board:
    """The same lights under other rules, as far as they fit. Custom wiring does not survive."""
    old = board.rules
    if isinstance(layout := settings.get("layout"), Grid):
        settings = {"width": layout.width, "height": layout.height, **settings}
    bare = replace(old, locked=frozenset(), holes=frozenset(), wiring=None, goal=None, **settings)
    sources = [old.layout.cell_at(*place) for place in bare.layout.places]

    def fitted(values: Sequence[int]) -> tuple[int, ...]:
        return tuple(0 if cell is None else min(values[cell], bare.states - 1) for cell in sources)

    places = frozenset(bare.layout.places)
    kept = replace(bare, locked=old.locked & places, holes=old.holes & places)
    goal = None if kept.lit_only else fitted(board.goal.cells)
    return Board(replace(kept, goal=goal), fitted(board.cells))


def mending_cells(board: Board) -> list[int]:
    """The lights of an unsolvable board of which any one, painted once, makes it solvable."""
    checks, states = system(board.rules).checks, board.rules.states
    wanted = [-sum(map(mul, check, board.excess)) % states for check in checks]
    return [cell for cell in board.rules.lights if [check[cell] for check in checks] == wanted]
