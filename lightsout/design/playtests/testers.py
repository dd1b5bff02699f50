"""Simulated playtests, on which the analysis can be tried. No person played any of them.

Every tester takes the levels in order, asks for hints, retries and quits alike. Only the way in
which they play one try differs.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate, count
from math import exp, log
from pathlib import Path
from random import Random
from typing import Literal, TypeAlias

import pandas as pd

from lightsout import Board, solve
from lightsout.design.display import Notice
from lightsout.design.players.trials import difficulty
from lightsout.design.words import counted
from lightsout.errors import InputError, check_whole
from lightsout.formats.playlog import AttemptStatus, Record, read_logs
from lightsout.formats.rules_schema import stored_rules
from lightsout.layout import Layout
from lightsout.packs import Level
from lightsout.paths import levels_folder
from lightsout.play.attempt import MAX_HINTS, BoardMove
from lightsout.play.sight import NO_PRESS, Weights, appeals, lights_of

# From a level and the number of earlier tries at it to the moves, as a log has them, and their end.
_Try: TypeAlias = Callable[[Level, int], tuple[list[str], Board]]

MAX_TESTERS, MAX_PLAYERS = 1_000, 20_000  # who choose each press, and who do not
_HINTS = 0.3  # the chance of taking hints, when out of patience
_RETRIES = 0.35  # of starting again after a failure
_QUITS_WON, _QUITS_BEATEN = 0.005, 0.05  # of leaving the game, after a level
_FADING = 0.95  # of insight, with each further press that the board needs
_PRACTICE = 0.5  # points of rating by which each further try is easier
_HABITS = ("greedy", "reader", "dabbler", "local")
_SKIPPED_LISTED = 10
_UNDO = "u"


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
        # Even steps from -1 to 1, so that few testers are as typical as many.
        tester = _Chooser(rng, round(rng.uniform(25, 60)), (2 * n + 1) / testers - 1, walls)
        habit = _HABITS[(n + seed) % len(_HABITS)]
        play = partial(tester.obey, weights) if weights else partial(tester.follow, habit)
        attempts += _visit(f"simulated-{n}", levels, play, rng)
    return attempts


def simulated_attempts(
    levels: Sequence[Level], difficulties: Sequence[float], players: int, seed: int = 0
) -> list[Record]:
    """Simulate a playtest whose true ratings are `difficulties`, by players of varied skill.

    Each ending is drawn from its level's rating, and the presses are made up to suit it. For
    testers who choose each press, there is `simulated_playtest`.
    """
    check_whole(players, "players", 1, MAX_PLAYERS)
    rng, scripts = Random(seed), {}
    for level, rating in zip(levels, difficulties, strict=True):
        plan, words = solve(level.board).order, _words(level.board.rules.layout)
        right = [[words[cell]] for cell in plan]
        buttons = filter(level.board.can_press, level.board.rules.buttons)
        slips = [[words[cell], _UNDO] for cell in buttons if cell not in plan]
        ends = level.board.after(*plan[:-1]), level.board.after(*plan)
        scripts[level.id] = rating, right, slips, ends

    def play(skill: float, level: Level, tries: int) -> tuple[list[str], Board]:
        """The plan, or all but its last press, among wrong presses that are undone."""
        rating, right, slips, ends = scripts[level.id]
        wins = rng.random() < 1 / (1 + exp(rating - skill - _PRACTICE * tries))
        wasted = round(len(right) * rng.expovariate(3 if wins else 1)) + (not wins)
        steps = (rng.choices(slips, k=wasted) if slips else []) + right[:-1]
        if not level.board.rules.lit_only:  # where the order of presses matters
            rng.shuffle(steps)
        return [word for step in steps + right[-1:] * wins for word in step], ends[wins]

    visits = (
        _visit(f"simulated-{n}", levels, partial(play, rng.gauss()), rng) for n in range(players)
    )
    return [record for visit in visits for record in visit]


def planted_difficulties(levels: Sequence[Level], surprises: Mapping[int, float]) -> list[float]:
    """Make up ratings that climb with simulated effort, plus `surprises` by level number."""
    scale = [log(effort) for effort in difficulty(level.board for level in levels)]
    low, span = min(scale), (max(scale) - min(scale)) or 1
    return [
        -3 + 4 * (value - low) / span + surprises.get(level.number, 0)
        for level, value in zip(levels, scale, strict=True)
    ]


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
    cause, attempts, skipped = "no logs were given", list[Record](), list[str]()
    if logs:
        # A notebook runs in `notebooks/`, but the game is started in the workbench's top folder.
        typed = Path(logs).expanduser()
        folder = (typed if typed.exists() else levels_folder().parent / typed).resolve()
        if folder.suffix.lower() in (".csv", ".tsv", ".txt"):
            return folder, "recorded", Notice(f"Recorded play, from {folder.name}.")
        cause = f"{folder} does not exist"
        if folder.exists():
            cause = f"there are no logs in {folder}"
            attempts, skipped = read_logs(folder)
    if more := len(skipped[_SKIPPED_LISTED:]):
        skipped[_SKIPPED_LISTED:] = [f"And {more:,} more files with unreadable lines."]
    if attempts:
        people = counted(len({attempt.player for attempt in attempts}), "player")
        text = f"Recorded play: {counted(len(attempts), 'attempt')} by {people}."
        return attempts, "recorded", Notice("\n".join([text, *skipped]), warning=bool(skipped))
    text = (
        f"SIMULATED: {cause}, so everything below comes from {players:,} simulated players, and is "
        "not about people."
    )
    notice = Notice("\n".join([text, *skipped]), warning=True)
    return simulated_attempts(levels, difficulties, players, seed), "simulated", notice


def _visit(player: str, levels: Sequence[Level], play: _Try, rng: Random) -> Iterator[Record]:
    pace, started = rng.uniform(1.5, 4), count()
    for level in levels:
        for tries in count():
            moves, board = play(level, tries)
            for _ in range(MAX_HINTS * (rng.random() < _HINTS)):
                if not board.is_solved:
                    board = board.after(cell := solve(board).order[0])
                    moves.append(_words(board.rules.layout, "hint")[cell])
            outcome: AttemptStatus = "won"
            if not board.is_solved:
                outcome = "reset" if rng.random() < _RETRIES else "left"
            yield simulated_record(player, next(started), level, moves, outcome, pace, rng)
            if outcome != "reset":
                break
        if rng.random() < (_QUITS_WON if outcome == "won" else _QUITS_BEATEN):
            return


# A playtest writes the same few boards, rules and moves thousands of times.
_text, _stored = lru_cache(maxsize=4096)(str), lru_cache(maxsize=64)(stored_rules)


@lru_cache(maxsize=64)
def _words(layout: Layout, kind: Literal["press", "hint"] = "press") -> list[str]:
    return [BoardMove(kind, cell).text(layout) for cell in range(layout.cell_count)]


def simulated_record(
    player: str,
    started: int,
    level: Level,
    moves: Sequence[str],
    outcome: AttemptStatus,
    pace: float,
    rng: Random,
) -> Record:
    """The line that the game would log for these moves, at about `pace` seconds a press."""
    waits = [0.3 if move == _UNDO else pace * (0.3 + 1.4 * rng.random()) for move in moves]
    times = tuple([round(1000 * seconds) for seconds in accumulate(waits)])
    return Record(
        player=player,
        attempt=str(started),
        started=started,
        level=level.id,
        board=_text(level.board),
        optimal=level.optimal,
        outcome=outcome,
        clicks=len(moves) - moves.count(_UNDO),
        hints="".join(moves).count("h"),
        seconds=round(max(times, default=0) / 1000),
        mode="pack" if level.own_id else "classic",
        rules=_stored(level.board.rules),
        moves=tuple(moves),
        times=times,
    )


@dataclass
class _Chooser:
    """A tester who chooses each press, in one of two ways."""

    rng: Random
    patience: int  # moves in one try
    rank: float  # of skill, from −1 to 1
    walls: Mapping[int, float]

    def obey(self, weights: Weights, level: Level, tries: int) -> tuple[list[str], Board]:
        """Play as the player model does."""
        own = weights.scaled(1.4**self.rank * (1 - self.walls.get(level.number, 0)))
        board, last, moves = level.board, NO_PRESS, list[str]()
        while not board.is_solved and len(moves) < self.patience:
            seen = appeals(board.rules, own, lights_of(board), last)
            top = max(seen.values())
            (last,) = self.rng.choices(list(seen), [exp(appeal - top) for appeal in seen.values()])
            board = board.after(last)
            moves.append(_words(board.rules.layout)[last])
        return moves, board

    def follow(self, habit: str, level: Level, tries: int) -> tuple[list[str], Board]:
        """Use what the model's players may not, a solution, and else a habit."""
        skill = (0.72 + 0.15 * self.rank) * (1 - self.walls.get(level.number, 0))
        rng, board, last, moves = self.rng, level.board, NO_PRESS, list[str]()
        needed = Counter(solve(board).order)
        for clicks in count(1):
            right = sorted(filter(board.can_press, +needed)) or [solve(board).order[0]]
            sees = rng.random() < skill * _FADING ** (needed.total() - 1)
            last = rng.choice(right if sees else _tempting(board, habit, last) or right)
            moves.append(_words(board.rules.layout)[last])
            after = board.after(last)
            if after.is_solved or clicks == self.patience:
                break
            if last not in right and rng.random() < skill / 2:
                moves.append(_UNDO)
            else:
                board, needed[last] = after, (needed[last] - 1) % board.rules.states
        return moves, after


def _tempting(board: Board, habit: str, last: int) -> list[int]:
    """The presses among which a habit chooses."""
    rules, wrong, places = board.rules, board.excess, board.rules.layout.places
    lit = [sum(wrong[cell] > 0 for cell in lights) for lights in rules.effects]
    useful = [
        cell for cell in rules.buttons if lit[cell] and cell != last and board.can_press(cell)
    ]
    if habit == "greedy":
        return sorted(useful, key=lambda cell: len(rules.effects[cell]) - 2 * lit[cell])[:3]
    if habit == "reader":
        return [cell for cell in useful if lit[cell] > 1][:4]
    if habit == "local" and last != NO_PRESS:
        row, column = places[last]
        return [cell for cell in useful if places[cell][0] == row or places[cell][1] == column]
    return useful
