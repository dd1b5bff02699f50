"""A simulated playtest, whose true difficulties are known. No person played any of it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count
from math import exp, log
from pathlib import Path
from random import Random
from typing import Literal

import pandas as pd

from lightsout.design.analysis.simulated_testers import simulated_record
from lightsout.design.display import Notice
from lightsout.design.players.trials import difficulty
from lightsout.design.words import counted
from lightsout.errors import check_whole
from lightsout.formats.playlog import Record, read_logs
from lightsout.levels import Level
from lightsout.paths import levels_folder
from lightsout.play.attempt import UNDO, Move
from lightsout.rules import Cell, Rules
from lightsout.solver import solve

MAX_PLAYERS = 20_000
_SKIPS = 0.04  # the chance of passing over a level
_HINTS = 0.15  # of taking a hint, when stuck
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
    visits = (_visit(f"simulated-{n}", course, plans, rng) for n in range(players))
    return [record for visit in visits for record in visit]


def _visit(
    player: str, course: list[tuple[Level, float]], plans: dict[str, list[Cell]], rng: Random
) -> Iterator[Record]:
    skill, started = rng.gauss(), count()
    hand = Random(skill)
    for level, rating in course:
        if rng.random() < _SKIPS:
            continue
        for tries in count():
            unaided = rng.random() < 1 / (1 + exp(rating - skill - _PRACTICE * tries))
            hints = int(not unaided and rng.random() < _HINTS)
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
