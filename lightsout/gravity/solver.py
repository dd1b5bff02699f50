"""The fewest moves that clear a level, or the reason why none were found."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lightsout.errors import InputError
from lightsout.gravity.level import Direction, GravityLevel
from lightsout.gravity.search import (
    ANY_FIRST_MOVE,
    MAX_MOVES,
    MAX_STATES,
    Outcome,
    Workspace,
    search,
    words_for,
)
from lightsout.gravity.workers import run_searches

DEFAULT_MOVES = 15
DEFAULT_STATES = 2_000_000

_LETTERS = [direction.letter for direction in Direction]


@dataclass(frozen=True)
class Answer:
    """What a search found."""

    outcome: Outcome
    solution: str | None  # such as "RU"
    states: int  # positions visited

    @property
    def optimal(self) -> int | None:
        return None if self.solution is None else len(self.solution)


def solve(
    level: GravityLevel,
    *,
    max_moves: int = DEFAULT_MOVES,
    max_states: int = DEFAULT_STATES,
    any_first_move: bool = False,
) -> Answer:
    """Find a shortest solution. Unless `any_first_move`, its first move turns gravity.

    >>> solve(GravityLevel.parse("#####/#r.r#/#####")).solution
    'R'
    """
    (answer,) = solve_all(
        [level], max_moves=max_moves, max_states=max_states, any_first_move=any_first_move
    )
    return answer


def solve_all(
    levels: Iterable[GravityLevel],
    *,
    max_moves: int = DEFAULT_MOVES,
    max_states: int = DEFAULT_STATES,
    any_first_move: bool = False,
) -> list[Answer]:
    """Solve each level as `solve` does, on all cores."""
    limits = (("max_moves", max_moves, MAX_MOVES), ("max_states", max_states, MAX_STATES))
    for name, value, most in limits:
        if not 1 <= value <= most:
            raise InputError(f"{name} must be from 1 to {most:,}, not {value:,}")

    def work(level: GravityLevel, space: Workspace) -> Answer | None:
        cells = np.frombuffer(bytearray(level.interior), np.uint8)
        barred = ANY_FIRST_MOVE if any_first_move else int(level.gravity)
        outcome, moves, states = search(
            cells, level.width - 2, level.height - 2, barred, max_moves, max_states, space
        )
        if outcome == Outcome.GAVE_UP and states < max_states:
            return None
        solution = letters(space, moves) if outcome == Outcome.SOLVED else None
        return Answer(Outcome(outcome), solution, states)

    by_width: dict[int, dict[int, GravityLevel]] = {}
    for number, level in enumerate(levels):
        by_width.setdefault(words_for(_area(level)), {})[number] = level
    answers: dict[int, Answer] = {}
    for group in by_width.values():
        jobs = list(group.values())
        found = run_searches(work, jobs, max(map(_area, jobs)), max_states)
        answers.update(zip(group, found, strict=True))
    return [answers[number] for number in range(len(answers))]


def letters(space: Workspace, moves: int) -> str:
    """The solution that the last search left in `space`."""
    return "".join(_LETTERS[move] for move in space.path[:moves].tolist())


def _area(level: GravityLevel) -> int:
    return (level.width - 2) * (level.height - 2)
