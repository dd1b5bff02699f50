"""From playtest logs to a funnel, a rating for each level, and the levels to retune.

A level that has been retuned is another puzzle, so every table has a row for each level and board.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations
from statistics import median
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from lightsout.board import Board
from lightsout.design.analysis import rasch
from lightsout.design.intervals import Z95
from lightsout.design.players.trials import difficulty
from lightsout.errors import InputError
from lightsout.formats.level_file import read_classic
from lightsout.formats.pack_file import read_packs
from lightsout.formats.playlog import Record
from lightsout.levels import Level, LevelSet

MIN_ATTEMPTS = 10  # first attempts, before a level is judged
MIN_LEVELS = 5  # judged levels of a set, before predictions are scaled to it
MIN_GAP = 1.0  # between rating and prediction, before a level is worth retuning
_SURE = 3.0  # standard errors; among 180 levels, 2 would raise several false alarms
_VERSION = ["level", "board"]


def funnel(attempts: Iterable[Record], sets: Mapping[Any, LevelSet] | None = None) -> pd.DataFrame:
    """Count the players who `tried` each level, ever `won` it, and `stopped` the game there.

    `current` tells whether the board is the level's board in `sets` (the classic sets and the
    packs in use).
    """
    table = _table(attempts)
    table["last"] = ~table.duplicated("player", keep="last")
    visits = table.groupby([*_VERSION, "player"]).agg(
        won=("won", "any"), stopped=("last", "any"), attempts=("won", "size")
    )
    counts = visits.groupby(_VERSION).agg(
        tried=("won", "size"),
        won=("won", "sum"),
        stopped=("stopped", "sum"),
        attempts=("attempts", "sum"),
    )
    return _placed(counts.reset_index(), _known(sets))


def rate_levels(
    attempts: Iterable[Record], sets: Mapping[Any, LevelSet] | None = None
) -> pd.DataFrame:
    """Fit each level's `rating`, within `low` to `high` at 95%, beside the `predicted` one.

    At rating 0 an average player wins half of first attempts unhinted; each point more divides the
    odds by e. `advice` is "soften" or "harden" where a current level is far, and surely, from its
    prediction.
    """
    first = _table(attempts).drop_duplicates([*_VERSION, "player"])
    # A hint ends the unhinted attempt, unwon. To drop such attempts would hide the hardest levels,
    # where all who are stuck ask for a hint and only the winners would be left.
    first = first.assign(won=first.won & (first.hints == 0), hinted=first.hints > 0)
    versions = first.groupby(_VERSION)
    ratings = versions.agg(attempts=("won", "size"), wins=("won", "sum"), hinted=("hinted", "sum"))
    players, levels = pd.factorize(first.player)[0], versions.ngroup().to_numpy()
    ratings["rating"], ratings["error"] = rasch.fit(players, levels, first.won.to_numpy())
    known = _known(sets)
    ratings = _placed(ratings.reset_index(), known)
    ratings["low"], ratings["high"] = (ratings.rating + z * ratings.error for z in (-Z95, Z95))
    played = zip(ratings.level, ratings.board, strict=True)
    efforts = [_effort(known[name][1], text) if name in known else np.nan for name, text in played]
    ratings["effort"] = np.array(efforts, float)
    ratings["predicted"] = np.nan
    for _, of_set in ratings.groupby("set"):
        ratings.loc[of_set.index, "predicted"] = _predicted(of_set)
    gap = ratings.rating - ratings.predicted
    sure = gap.abs() >= np.maximum(MIN_GAP, _SURE * ratings.error)
    named = sure & ratings.current & (ratings.attempts >= MIN_ATTEMPTS)
    ratings["advice"] = np.where(named, np.where(gap > 0, "soften", "harden"), "")
    return ratings


def _table(attempts: Iterable[Record]) -> pd.DataFrame:
    rows = list(map(msgspec.structs.astuple, attempts))
    if not rows:
        raise InputError("there are no attempts; `lightsout play --record DIR` logs them")
    table = pd.DataFrame(rows, columns=list(Record.__struct_fields__))
    return table.assign(won=table.outcome == "won").sort_values(["player", "started", "attempt"])


def _known(sets: Mapping[Any, LevelSet] | None) -> dict[str, tuple[LevelSet, Level]]:
    chosen = sets.values() if sets else [*read_classic().values(), *read_packs().values()]
    return {level.id: (home, level) for home in chosen for level in home.levels}


def _placed(versions: pd.DataFrame, known: Mapping[str, tuple[LevelSet, Level]]) -> pd.DataFrame:
    """Say where each level stands now in its set or pack. Any other level is in the set ""."""
    places = [known.get(name) for name in versions.level]
    boards = zip(places, versions.board, strict=True)
    versions.insert(2, "set", [at[0].id if at else "" for at in places])
    versions.insert(3, "number", [at[1].number if at else 0 for at in places])
    versions.insert(4, "current", [bool(at and str(at[1].board) == text) for at, text in boards])
    # For the plots, which draw a set's unplayed levels too.
    versions.attrs["sets"] = {home.id: (home.title, len(home.levels)) for home, _ in known.values()}
    return versions


def _effort(level: Level, board: str) -> float:
    """The simulated players' verdict, on a level's former boards too."""
    try:
        parsed = Board.parse(board, rules=replace(level.board.rules, holes=frozenset()))
    except InputError:
        return np.nan
    return float(difficulty([parsed])[0]) or np.nan


def _predicted(ratings: pd.DataFrame) -> pd.Series:
    """Simulated effort on the ratings' scale, by a line through the set's own levels.

    The line has the median of all slopes between two levels (Theil and Sen), so the few levels
    that we are looking for cannot pull it toward themselves.
    """
    scale = ratings.effort.map(np.log)
    judged = scale.notna() & (ratings.attempts >= MIN_ATTEMPTS)
    points = list(zip(scale[judged], ratings.rating[judged], strict=True))
    slopes = [(y - b) / (x - a) for (a, b), (x, y) in combinations(points, 2) if x != a]
    if len(points) < MIN_LEVELS or not slopes:
        return scale * np.nan
    slope = max(0.0, median(slopes))
    return slope * scale + float(median(y - slope * x for x, y in points))
