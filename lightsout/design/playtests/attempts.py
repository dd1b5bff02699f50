"""One table of attempts, from our logs or any game's, with each level put in its place."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, takewhile
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from lightsout.campaign import Campaign
from lightsout.design.playtests.foreign_logs import natural, read_table
from lightsout.errors import InputError, warn
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.pack_file import read_classic, read_packs
from lightsout.formats.playlog import SUFFIX, Record, read_logs
from lightsout.packs import Level, Pack
from lightsout.paths import levels_folder

AnyLog: TypeAlias = Iterable[Record] | pd.DataFrame | Path | str
Sets: TypeAlias = Mapping[Any, Pack | Campaign] | None
Columns: TypeAlias = Mapping[str, str] | None

VERSION = ["level", "board"]  # a retuned level is another puzzle
OTHER_GAME = "the log"  # the set of another game's levels; no pack's id has a space
NO_ATTEMPTS = "there are no attempts; `lightsout play --record DIR` logs them"
_CAMPAIGN = "the campaign"
_FORWARD = 0.8  # of the steps to a new level, for a player to count as taking them in order
_IN_ORDER = 0.6  # of a set's players, or else its levels have no one order
_LONGEST_STEP = 3  # levels; whoever goes further at once is looking around
_LONG_REPLAY = 5  # levels
_FIELDS = ["player", "started", "attempt", "level", "outcome", "clicks", "hints", "seconds", "time"]


class Playtest(NamedTuple):
    table: pd.DataFrame  # a row for each attempt, in each player's order
    levels: dict[str, Level]  # ours, by id
    sets: dict[str, tuple[str, int]]  # each set's title and length, for the plots too
    places: dict[str, tuple[str, int]]  # each level's set and number, played or not

    def by_version(self, figures: pd.DataFrame) -> pd.DataFrame:
        """Put each level's place in front of `figures`, which are indexed by level and board."""
        places = self.table[[*VERSION, "set", "number", "current"]].drop_duplicates(VERSION)
        order = ["number", "current", "board"] if OTHER_GAME in self.sets else VERSION
        rows = places.join(figures, on=VERSION).sort_values(order, ignore_index=True)
        rows.attrs["sets"] = self.sets
        return rows


def read_playtest(attempts: AnyLog, sets: Sets = None, columns: Columns = None) -> Playtest:
    """Table the attempts. Levels are looked up in `sets`, or else in the logs' workspace."""
    path = Path(attempts).expanduser() if isinstance(attempts, str | Path) else None
    if path and (path.is_dir() or path.suffix.lower() == SUFFIX):
        attempts = read_logs(path).attempts
    if not isinstance(attempts, pd.DataFrame | Path | str):
        if (table := record_table(attempts)).empty:
            raise InputError(NO_ATTEMPTS)
        playtest = _placed(table, _homes(sets, path, table))
        browsers = table.player.nunique()
        table["player"] = people(table)
        if more := table.player.nunique() - browsers:
            warn(
                f"{more:,} more players were found in shared browsers, where someone began a set "
                "again from its first level"
            )
        return playtest
    table = read_table(attempts, columns or {})
    homes = _homes(sets, path, table)
    levels = {v.id: v for home in homes if isinstance(home, Pack) for v in home.levels}
    if table.level.isin(levels).mean() <= 0.5:
        return _placed_by_play(table)
    boards = table.level.map({name: str(level.board) for name, level in levels.items()})
    table["board"] = table.board.where(table.board != "", boards.fillna(""))
    table["par"] = table.par.fillna(table.level.map({n: v.optimal for n, v in levels.items()}))
    return _placed(table, homes)


def _homes(sets: Sets, logs: Path | None, table: pd.DataFrame) -> list[Pack | Campaign]:
    """The given sets, else those of the workspace that holds the logs, else of the one in use."""
    if sets or pd.api.types.is_numeric_dtype(table.level):
        return list((sets or {}).values())
    folder, played = levels_folder(logs), table.level.drop_duplicates()
    packs = *read_classic(folder).values(), *read_packs(folder).values()
    return [*packs, read_campaign(folder)] if played.str.startswith("campaign_").any() else [*packs]


def stretches(table: pd.DataFrame) -> pd.DataFrame:
    """For each player and set, the `first` and `last` level of the longest stretch that they tried.

    A look at a far level is no part of it. `count` is how many levels it has, and `won` how many
    of the set's they won. `is_ordered` is whether the set's players take its levels in order.
    """
    run = table.groupby(["player", "set"], sort=False).ngroup().rename("run")
    met = table.groupby([run, "number"], sort=False).won.any().reset_index()
    met = met.sort_values(["run", "number"])
    met["stretch"] = ((met.run.diff() != 0) | (met.number.diff() > _LONGEST_STEP)).cumsum()
    met = met.sort_index()  # as they were met
    met["forward"] = met.groupby("stretch").number.diff() > 0
    parts = met.groupby("stretch", sort=False).agg(
        run=("run", "first"),
        first=("number", "min"),
        last=("number", "max"),
        count=("number", "size"),
        forward=("forward", "sum"),
    )
    runs = met.groupby("run").agg(tried=("won", "size"), won=("won", "sum"))
    runs["set"] = table.set[~run.duplicated()].to_numpy()
    longest = parts.sort_values("count", ascending=False, kind="stable").drop_duplicates("run")
    runs = runs.join(longest.set_index("run"))
    in_order = (runs.forward >= _FORWARD * (runs["count"] - 1)) & (2 * runs["count"] > runs.tried)
    shares = in_order[runs.tried > 1].groupby(runs.set).mean()
    return runs.assign(is_ordered=runs.set.map(shares).fillna(1) >= _IN_ORDER)


def visits(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each player and board, with what they spent on it up to their first win.

    `won` is whether they ever won, `unaided` whether with no hint, and `at_once` whether also at
    the first attempt. `is_open` is whether their last attempt has no ending. `version` numbers
    the levels and boards from 0, in sorted order.
    """
    version = table.groupby(VERSION).ngroup()
    visit = table.groupby([version, "player"]).ngroup()  # numbers are far quicker to group by
    is_early = table.won.groupby(visit).cumsum() == table.won
    tries = table.assign(version=version)[is_early].groupby(visit[is_early])
    spent = tries[[*VERSION, "player"]].first()
    spent[["clicks", "seconds", "hints"]] = tries[["clicks", "seconds", "hints"]].sum(min_count=1)
    spent["par"], spent["won"] = tries.par.first(), tries.won.any()
    spent["unaided"] = spent.won & (spent.hints == 0)
    spent["at_once"] = spent.unaided & (tries.size() == 1)
    spent["is_open"] = tries.is_open.last()
    spent["hinted_at_once"] = tries.hints.first() > 0
    return spent.assign(version=tries.version.first()).reset_index(drop=True)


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


def _placed(table: pd.DataFrame, homes: list[Pack | Campaign]) -> Playtest:
    """Note in the table where each level stands now. An unknown one is in the set ""."""
    found = Playtest(table, levels={}, sets={}, places={})
    played, boards = set(table.level.unique()), {}
    for home in homes:
        if isinstance(home, Pack):
            found.sets[home.id] = home.title, len(home.levels)
            found.places.update({level.id: (home.id, level.number) for level in home.levels})
            found.levels.update({level.id: level for level in home.levels if level.id in played})
            continue
        course = [level for pack in home.packs for level in pack.levels]
        found.sets[_CAMPAIGN] = "Campaign", len(course)
        for number, level in enumerate(course, 1):
            found.places[name := f"campaign_{level.id:02}"] = _CAMPAIGN, number
            boards[name] = _board_name(str(level.board), level.fingerprint)
    boards |= {name: str(level.board) for name, level in found.levels.items()}
    table["set"] = table.level.map({name: found.places.get(name, ("", 0))[0] for name in played})
    table["number"] = table.level.map({name: found.places.get(name, ("", 0))[1] for name in played})
    table["current"] = table.board == table.level.map(boards)
    return found


def people(table: pd.DataFrame) -> pd.Series:
    """Names that tell apart those who took turns at one browser, and so have one in our logs."""
    openings = table.groupby(["player", "set"])["level"].transform("first")
    was_won = table.groupby(["player", *VERSION]).won.cumsum() > table.won
    came_back = table.player.isin(table.player[(table.level == openings) & was_won])
    turns = pd.Series(0, table.index)
    for _, rows in table[came_back & (table.set != "")].groupby("player"):
        for start in _fresh_starts(rows):
            turns[rows.index[start:]] += 1
    return table.player.where(turns == 0, table.player + " " + turns.astype(str))


def _fresh_starts(rows: pd.DataFrame) -> Iterator[int]:
    """Where, among one browser's attempts, the levels already played are taken again in order.

    One person who hunts stars does that too, but not for long, and not on levels won in par.
    """
    boards = list(zip(rows.set, rows.level, rows.board, strict=True))
    is_perfect = (rows.won & (rows.clicks == rows.par) & (rows.hints == 0)).tolist()
    stays = [list(places) for _, places in groupby(range(len(rows)), boards.__getitem__)]
    route: dict[tuple[str, str, str], bool] = {}  # of the present person; whether won in par
    for index, stay in enumerate(stays):
        own = [board for board in route if board[0] == boards[stay[0]][0]]
        ahead = (boards[later[0]] for later in stays[index : index + _LONG_REPLAY])
        again = [old for old, _ in takewhile(lambda p: p[0] == p[1], zip(own, ahead, strict=False))]
        if len(again) == _LONG_REPLAY or (len(again) > 1 and any(map(route.get, again))):
            yield stay[0]
            route = {}
        for place in stay:
            route[boards[place]] = route.get(boards[place], False) or is_perfect[place]


def _placed_by_play(table: pd.DataFrame) -> Playtest:
    """Number another game's levels by name or by when players meet them, whichever fits better."""
    codes, names = pd.factorize(table.level)
    met = table[["player"]].assign(level=codes).drop_duplicates()
    by_name = np.argsort([natural(name) for name in names], kind="stable")
    when = met.groupby("player").cumcount().groupby(met.level).mean().to_numpy()

    def forward(order: np.ndarray) -> int:
        return int((met.level.map(pd.Series(order.argsort())).groupby(met.player).diff() > 0).sum())

    order = max(by_name, by_name[when[by_name].argsort(kind="stable")], key=forward)
    table["set"], table["number"] = OTHER_GAME, order.argsort()[codes] + 1
    title = "In the order of play"
    if not stretches(table).is_ordered.all():
        order, title = by_name, "By name, as players took no one order"
        table["number"] = order.argsort()[codes] + 1
    newest = table.drop_duplicates(VERSION).groupby("level").board.last()
    table["current"] = table.board == table.level.map(newest)
    places = {str(name): (OTHER_GAME, number) for number, name in enumerate(names[order], 1)}
    return Playtest(table, {}, {OTHER_GAME: (title, len(order))}, places)
