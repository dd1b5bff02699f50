"""One table of attempts, from our logs or any game's, with each level put in its place."""

import re
from collections.abc import Iterable, Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from lightsout.design.playtests.foreign_logs import checked_table, read_table
from lightsout.errors import InputError
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.pack_file import read_classic, read_packs
from lightsout.formats.playlog import SUFFIX, Record, read_logs
from lightsout.packs import Level, Pack

Attempts: TypeAlias = Iterable[Record] | pd.DataFrame | Path | str
Sets: TypeAlias = Mapping[Any, Pack] | None
Columns: TypeAlias = Mapping[str, str] | None

VERSION = ["level", "board"]  # a retuned level is another puzzle
PLACE = [*VERSION, "set", "number", "current"]
OTHER_GAME = "the log"  # the set of another game's levels; no pack's id has a space
NO_ATTEMPTS = "there are no attempts; `lightsout play --record DIR` logs them"
_CAMPAIGN = "the campaign"
_IN_ORDER = 0.8  # of the steps to a new level must go forward, or the levels have no one order
_FIELDS = ["player", "started", "attempt", "level", "outcome", "clicks", "hints", "seconds", "time"]


class Playtest(NamedTuple):
    table: pd.DataFrame  # a row for each attempt, in each player's order
    levels: dict[str, Level]  # ours, by id
    sets: dict[str, tuple[str, int]]  # each set's title and length, for the plots too
    places: dict[str, tuple[str, int]]  # each level's set and number, played or not
    is_ordered: bool = True

    def by_version(self, figures: pd.DataFrame) -> pd.DataFrame:
        """Put each level's place in front of `figures`, which are indexed by level and board."""
        places = self.table[PLACE].drop_duplicates(VERSION)
        order = ["number", "current", "board"] if OTHER_GAME in self.sets else VERSION
        rows = places.join(figures, on=VERSION).sort_values(order, ignore_index=True)
        rows.attrs["sets"] = self.sets
        return rows


def read_playtest(attempts: Attempts, sets: Sets = None, columns: Columns = None) -> Playtest:
    """Table the attempts. Levels are looked up in `sets`, or the classic sets and the packs."""
    if isinstance(attempts, str | Path):
        path = Path(attempts).expanduser()
        is_ours = path.is_dir() or path.suffix.lower() == SUFFIX
        attempts = read_logs(path).attempts if is_ours else read_table(path, columns or {})
    elif isinstance(attempts, pd.DataFrame):
        attempts = checked_table(attempts, columns or {})
    homes = list(sets.values() if sets else [*read_classic().values(), *read_packs().values()])
    if not isinstance(attempts, pd.DataFrame):
        if (table := record_table(attempts)).empty:
            raise InputError(NO_ATTEMPTS)
        return _placed(table, homes)
    table = _completed(attempts)
    levels = {level.id: level for home in homes for level in home.levels}
    if not table.level.isin(levels).all():
        return _placed_by_play(table)
    boards = {name: str(levels[name].board) for name in table.level.unique()}
    table["board"] = table.board.where(table.board != "", table.level.map(boards))
    table["par"] = table.par.fillna(table.level.map({n: levels[n].optimal for n in boards}))
    return _placed(table, homes)


def visits(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each player and board, with what they spent on it up to their first win.

    `won` is whether they ever won, `unaided` whether with no hint, and `at_once` whether also at
    the first attempt. `is_open` is whether their last attempt has no ending. `version` numbers
    the levels and boards from 0, in sorted order.
    """
    keys = [*VERSION, "player"]
    earlier_wins = table.groupby(keys).won.cumsum() - table.won
    tries = table[earlier_wins == 0].groupby(keys)
    spent = tries[["clicks", "seconds", "hints"]].sum(min_count=1)
    spent["par"], spent["won"] = tries.par.first(), tries.won.any()
    spent["unaided"] = spent.won & (spent.hints == 0)
    spent["at_once"] = spent.unaided & (tries.size() == 1)
    spent["is_open"] = tries.is_open.last()
    spent["hinted_at_once"] = tries.hints.first() > 0
    spent = spent.reset_index()
    return spent.assign(version=spent.groupby(VERSION).ngroup())


def record_table(records: Iterable[Record]) -> pd.DataFrame:
    """A row for each attempt, in each player's order."""
    fields = attrgetter(*_FIELDS, "optimal")
    rows = [(*fields(record), _board_name(record.board, record.version)) for record in records]
    table = pd.DataFrame(rows, columns=[*_FIELDS, "par", "board"])
    table = table.assign(won=table.outcome == "won", is_open=table.outcome == "playing")
    table["time"] = table.time.where(table.time > 0)
    return table.sort_values(["player", "started", "attempt"], ignore_index=True)


def _board_name(board: str, fingerprint: str) -> str:
    """More than its board can be retuned in a campaign level."""
    return f"{board} {fingerprint}".rstrip()


def _completed(given: pd.DataFrame) -> pd.DataFrame:
    absent: dict[str, Any] = {
        "clicks": np.nan,
        "seconds": np.nan,
        "par": np.nan,
        "hints": 0,
        "version": "",
    }
    table = given.assign(**{name: value for name, value in absent.items() if name not in given})
    table = table.assign(won=table.won.astype(bool), hints=table.hints.fillna(0), is_open=False)
    if "time" in table:
        table = table.sort_values("time", kind="stable", ignore_index=True)
    else:
        table["time"] = np.nan
    return table.rename(columns={"version": "board"})


def _placed(table: pd.DataFrame, homes: list[Pack]) -> Playtest:
    """Say where each level stands now in its set or pack. Any other level is in the set ""."""
    played, sets = set(table.level), {home.id: (home.title, len(home.levels)) for home in homes}
    ours = {v.id: (home, v) for home in homes for v in home.levels if v.id in played}
    places = {name: (home.id, v.number, str(v.board)) for name, (home, v) in ours.items()}
    numbers = {v.id: (home.id, v.number) for home in homes for v in home.levels}
    if any(name.startswith("campaign_") for name in played - set(ours)):
        course = [level for pack in read_campaign().packs for level in pack.levels]
        sets[_CAMPAIGN] = "Campaign", len(course)
        for number, level in enumerate(course, 1):
            board = _board_name(str(level.board), level.fingerprint)
            places.setdefault(f"campaign_{level.id:02}", (_CAMPAIGN, number, board))
    home, place, now = zip(*(places.get(name, ("", 0, "")) for name in table.level), strict=True)
    placed = table.assign(set=list(home), number=list(place), current=table.board == list(now))
    numbers |= {name: (home, number) for name, (home, number, _) in places.items()}
    return Playtest(placed, {name: level for name, (_, level) in ours.items()}, sets, numbers)


def _placed_by_play(table: pd.DataFrame) -> Playtest:
    """Number another game's levels by name or by when players meet them, whichever fits better."""
    met = table.drop_duplicates(["player", "level"])
    by_name = sorted(met.level.unique(), key=natural)
    when = met.groupby("player").cumcount().groupby(met.level).mean().to_dict()

    def numbers(order: list[Any]) -> pd.Series:
        return table.level.map({name: number for number, name in enumerate(order, 1)})

    def forward(order: list[Any]) -> float:
        steps = numbers(order)[met.index].groupby(met.player).diff().dropna()
        return float((steps > 0).mean()) if len(steps) else 1.0

    order = max(by_name, sorted(by_name, key=when.__getitem__), key=forward)
    is_ordered = forward(order) >= _IN_ORDER
    newest = table.drop_duplicates(VERSION).groupby("level").board.last()
    placed = table.assign(
        set=OTHER_GAME,
        number=numbers(order if is_ordered else by_name),
        current=table.board == table.level.map(newest),
    )
    title = "In the order of play" if is_ordered else "By name, as players took no one order"
    levels = placed.drop_duplicates("level")
    places = {
        str(name): (OTHER_GAME, n) for name, n in zip(levels.level, levels.number, strict=True)
    }
    return Playtest(placed, {}, {OTHER_GAME: (title, len(order))}, places, is_ordered)


def natural(name: object) -> str:
    """Sorts `level 9` before `level 10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(name))
