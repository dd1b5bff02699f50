"""Simulated testers who play press by press, to try calibration on. No person played any of it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, count
from math import exp, log
from pathlib import Path
from random import Random
from typing import Literal

import pandas as pd

from lightsout.board import Board
from lightsout.design.display import Notice
from lightsout.design.players.trials import difficulty
from lightsout.design.words import counted
from lightsout.errors import InputError, check_whole
from lightsout.formats.playlog import Outcome, Record, read_logs
from lightsout.formats.rules_schema import stored_rules
from lightsout.packs import Level
from lightsout.paths import levels_folder
from lightsout.play.attempt import UNDO, Attempt, Move, read_moves
from lightsout.play.sight import NO_PRESS, Weights, press_chances
from lightsout.rules import Cell, Rules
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


MAX_PLAYERS = 20_000
_SKIPS = 0.04  # the chance of passing over a level
_HINTS2 = 0.15  # of taking a hint, when stuck
_RETRIES = 0.55  # of trying again after a failure
_QUITS_WON, _QUITS_BEATEN = 0.012, 0.1  # of leaving the game, after a level
_PRACTICE = 0.5  # how much easier each further attempt is
_SKIPPED_LISTED = 10


def _log_folder(logs: str | Path) -> Path:
    """A notebook runs in `notebooks/`, but the game is started in the workbench's top folder."""
    typed = Path(logs).expanduser()
    return (typed if typed.exists() else levels_folder().parent / typed).resolve()


def recorded_or_simulated(
    logs: str | Path | pd.DataFrame | None,
    levels: Sequence[Level],
    difficulties: Sequence[float],
    players: int,
    seed: int = 0,
) -> tuple[list[Record] | Path | pd.DataFrame, str, Notice]:
    """Read the attempts in `logs`, or else simulate some. Also gives which, and a notice.

    A DataFrame, or the path of a table, is passed on for `funnel` and `rate_levels` to read.
    """
    if isinstance(logs, pd.DataFrame):
        return logs, "recorded", Notice(f"Recorded play: {counted(len(logs), 'attempt')}.")
    folder = _log_folder(logs) if logs else None
    if folder and folder.suffix.lower() in (".csv", ".tsv", ".txt"):
        return folder, "recorded", Notice(f"Recorded play, from {folder.name}.")
    attempts, skipped = read_logs(folder) if folder and folder.exists() else ([], [])
    if attempts:
        people = counted(len({attempt.player for attempt in attempts}), "player")
        lines = [f"Recorded play: {counted(len(attempts), 'attempt')} by {people}."]
    else:
        cause = f"there are no logs in {folder}" if folder else "no logs were given"
        if folder and not folder.exists():
            cause = f"{folder} does not exist"
        lines = [
            f"SIMULATED: {cause}, so "
            f"everything below comes from {players:,} simulated players, and is not about people."
        ]
    lines += skipped[:_SKIPPED_LISTED]
    if len(skipped) > _SKIPPED_LISTED:
        lines.append(f"And {len(skipped) - _SKIPPED_LISTED:,} more files with unreadable lines.")
    notice = Notice("\n".join(lines), warning=bool(skipped) or not attempts)
    if attempts:
        return attempts, "recorded", notice
    return simulated_attempts(levels, difficulties, players, seed), "simulated", notice


def planted_difficulties(levels: Sequence[Level], surprises: Mapping[int, float]) -> list[float]:
    """Make up ratings that climb with simulated effort, plus `surprises` by level number."""
    scale = [log(effort) for effort in difficulty(level.board for level in levels)]
    low, span = min(scale), (max(scale) - min(scale)) or 1
    return [
        -3 + 4 * (value - low) / span + surprises.get(level.number, 0)
        for level, value in zip(levels, scale, strict=True)
    ]


def simulated_attempts(
    levels: Sequence[Level], difficulties: Sequence[float], players: int, seed: int = 0
) -> list[Record]:
    """Simulate a playtest: players of varied skill go in order, and skip, retry, ask and quit.

    Each ending is drawn from its level's rating, and the presses are made up to suit it. For
    testers who choose each press, there is `simulated_playtest`.
    """
    check_whole(players, "players", 1, MAX_PLAYERS)
    rng, course = Random(seed), list(zip(levels, difficulties, strict=True))
    plans = {level.id: solve(level.board).cells for level in levels}
    visits = (_visit2(f"simulated-{n}", course, plans, rng) for n in range(players))
    return [record for visit in visits for record in visit]


def _visit2(
    player: str, course: list[tuple[Level, float]], plans: dict[str, list[Cell]], rng: Random
) -> Iterator[Record]:
    skill, started = rng.gauss(), count()
    hand = Random(skill)
    for level, rating in course:
        if rng.random() < _SKIPS:
            continue
        for tries in count():
            unaided = rng.random() < 1 / (1 + exp(rating - skill - _PRACTICE * tries))
            hints = int(not unaided and rng.random() < _HINTS2)
            outcome: Literal["won", "reset", "left"] = "won"
            if not unaided and not hints:
                outcome = "reset" if rng.random() < _RETRIES else "left"
            clicks = round(level.optimal * (1 + rng.expovariate(3 if unaided else 1)))
            pace = rng.uniform(1.5, 4)
            moves = _moves(plans[level.id], level, clicks, hints, outcome == "won", hand)
            yield simulated_record(player, next(started), level, moves, outcome, pace, hand)
            if outcome != "reset":
                break
        if rng.random() < (_QUITS_WON if outcome == "won" else _QUITS_BEATEN):
            return


def _moves(
    plan: list[Cell], level: Level, clicks: int, hints: int, wins: bool, rng: Random
) -> list[Move]:
    """`clicks` presses: the plan, or all but its last, among wrong presses that are undone."""
    order, wrong = rng.sample(plan, len(plan)), _slips(level.board.rules, frozenset(plan))
    steps: list[tuple[Move, ...]] = [(Move("press", cell),) for cell in order[:-1]]
    last = [Move("hint" if hints else "press", order[-1])] if wins else []
    steps += rng.choices(wrong, k=clicks - len(steps) - len(last)) if wrong else []
    rng.shuffle(steps)
    return [move for step in steps for move in step] + last


@lru_cache(maxsize=1024)
def _slips(rules: Rules, plan: frozenset[Cell]) -> list[tuple[Move, ...]]:
    buttons = (divmod(n, rules.width) for n, lights in enumerate(rules.effects) if lights)
    return [(Move("press", cell), UNDO) for cell in buttons if cell not in plan]
