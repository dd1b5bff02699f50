"""Simulated testers who play press by press, to try calibration on. No person played any of it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, count
from random import Random

from lightsout.board import Board
from lightsout.errors import InputError, check_whole
from lightsout.formats.pack_file import stored_rules
from lightsout.formats.playlog import Outcome, Record
from lightsout.levels import Level
from lightsout.play.attempt import UNDO, Attempt, Move, read_moves
from lightsout.play.sight import NO_PRESS, Weights, press_chances
from lightsout.rules import Cell
from lightsout.solver import solve

MAX_TESTERS = 1_000
_HINTS = 0.3  # the chance of taking hints, when out of patience
_RETRIES = 0.35  # of starting again after a failure
_QUITS_WON, _QUITS_BEATEN = 0.005, 0.05  # of leaving the game, after a level
_FADING = 0.95  # of insight, with each further press that the board needs


def simulated_playtest(
    levels: Sequence[Level],
    testers: int = 8,
    seed: int = 0,
    *,
    weights: Weights | None = None,
    walls: Mapping[int, float] | None = None,
) -> list[Record]:
    """Let simulated testers play `levels` in order, and give their logs with every press.

    With `weights` they obey the player model, at varied skill. Without, they do not: they often
    just see a right press, otherwise follow a habit of their own, and undo some mistakes. `walls`
    maps a level's number to the share of their skill, 0 to 1, that they lose on it.

    >>> from lightsout.design import read_packs
    >>> attempts = simulated_playtest(read_packs()["shapes"].levels[:2], testers=3, walls={2: 0.7})
    >>> len({attempt.player for attempt in attempts})
    3
    """
    check_whole(testers, "testers", 1, MAX_TESTERS)
    walls = walls or {}
    for number, share in walls.items():
        if number not in (level.number for level in levels) or not 0 <= share <= 1:
            raise InputError(f"a wall is a level's number and 0 to 1, not {number}: {share}")
    attempts: list[Record] = []
    for n in range(testers):
        rng = Random(f"tester {seed} {n}")
        patience = round(rng.uniform(25, 60))
        # Even steps from -1 to 1, so that few testers are as typical as many.
        rank = (2 * n + 1) / testers - 1
        tester = (
            _Obedient(rng, patience, 1.4**rank, weights)
            if weights
            else _Wayward(rng, patience, 0.72 + 0.15 * rank, _HABITS[(n + seed) % len(_HABITS)])
        )
        attempts += _visit(f"simulated-{n}", tester, levels, walls)
    return attempts


# A playtest writes the same few boards, rules and moves thousands of times.
_text, _stored = lru_cache(maxsize=4096)(str), lru_cache(maxsize=64)(stored_rules)


def simulated_record(
    player: str,
    started: int,
    level: Level,
    moves: Sequence[Move],
    outcome: Outcome,
    pace: float,
    rng: Random,
) -> Record:
    """The line that the game would log for these moves, at about `pace` seconds a press."""
    kinds = [move.kind for move in moves]
    waits = [0.3 if kind == "undo" else pace * (0.3 + 1.4 * rng.random()) for kind in kinds]
    times = tuple([round(1000 * seconds) for seconds in accumulate(waits)])
    return Record(
        player=player,
        attempt=str(started),
        started=started,
        level=level.id,
        board=_text(level.board),
        optimal=level.optimal,
        outcome=outcome,
        clicks=kinds.count("press") + kinds.count("hint"),
        hints=kinds.count("hint"),
        seconds=round(max(times, default=0) / 1000),
        mode="pack" if level.own_id else "classic",
        rules=_stored(level.board.rules),
        moves=tuple(map(_text, moves)),
        times=times,
    )


@dataclass
class _Tester(ABC):
    rng: Random
    patience: int  # moves in one attempt
    skill: float

    @abstractmethod
    def play(self, attempt: Attempt, skill: float) -> Iterator[Attempt]:
        """Go on pressing for as long as asked."""


@dataclass
class _Obedient(_Tester):
    weights: Weights

    def play(self, attempt: Attempt, skill: float) -> Iterator[Attempt]:
        rules, own, last = attempt.start.rules, self.weights.scaled(skill), NO_PRESS
        while True:
            chances = press_chances(rules, [attempt.board.excess], last, own)[0].tolist()
            (last,) = self.rng.choices(range(rules.cell_count), chances)
            yield (attempt := attempt.push(Move("press", divmod(last, rules.width))))


@dataclass
class _Wayward(_Tester):
    """Uses what the model's players may not, a solution, and has no weights at all."""

    habit: str

    def play(self, attempt: Attempt, skill: float) -> Iterator[Attempt]:
        rng, states = self.rng, attempt.start.rules.states
        needed, last = Counter(solve(attempt.board).cells), None
        while True:
            right = sorted(+needed)
            if rng.random() < skill * _FADING ** (needed.total() - 1):
                cell = rng.choice(right)
            else:
                cell = rng.choice(_tempting(attempt.board, self.habit, last) or right)
            yield (attempt := attempt.push(Move("press", cell)))
            if cell not in right and rng.random() < skill / 2:
                attempt = attempt.push(UNDO)
            else:
                needed[cell] = (needed[cell] - 1) % states
            last = cell


_HABITS = ("greedy", "reader", "dabbler", "local")


def _tempting(board: Board, habit: str, last: Cell | None) -> list[Cell]:
    """The presses among which a habit chooses."""
    rules, wrong = board.rules, board.excess
    cells = {divmod(n, rules.width): lights for n, lights in enumerate(rules.effects) if lights}
    lit = {cell: sum(wrong[n] > 0 for n in lights) for cell, lights in cells.items()}
    useful = [cell for cell in cells if lit[cell] and cell != last]
    if habit == "greedy":
        return sorted(useful, key=lambda cell: len(cells[cell]) - 2 * lit[cell])[:3]
    if habit == "reader":
        return [cell for cell in useful if lit[cell] > 1][:4]
    if habit == "local" and last:
        return [cell for cell in useful if cell[0] == last[0] or cell[1] == last[1]]
    return useful


def _visit(
    player: str, tester: _Tester, levels: Sequence[Level], walls: Mapping[int, float]
) -> Iterator[Record]:
    rng, started = tester.rng, count()
    pace = rng.uniform(1.5, 4)
    for level in levels:
        outcome: Outcome = "reset"
        while outcome == "reset":
            attempt = _try(tester, level.board, tester.skill * (1 - walls.get(level.number, 0)))
            outcome = "won" if attempt.is_won else "reset" if rng.random() < _RETRIES else "left"
            moves = read_moves(attempt.log)
            yield simulated_record(player, next(started), level, moves, outcome, pace, rng)
        if rng.random() < (_QUITS_WON if outcome == "won" else _QUITS_BEATEN):
            return


def _try(tester: _Tester, board: Board, skill: float) -> Attempt:
    played = tester.play(Attempt.begin(board), skill)
    attempt = next(each for each in played if each.is_won or each.clicks >= tester.patience)
    if tester.rng.random() < _HINTS:
        while attempt.hints_left and not attempt.is_won:
            attempt = attempt.push(attempt.hint())
    return attempt
