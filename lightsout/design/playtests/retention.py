"""How far players get and where they quit, and how two versions of a level compare.

A level that has been retuned is another puzzle, so every table has a row for each level and board.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import TypeAlias

import numpy as np
import pandas as pd

from lightsout.design.intervals import Z95, wilson
from lightsout.design.playtests.attempts import (
    VERSION,
    Attempts,
    Columns,
    Playtest,
    Sets,
    read_playtest,
    visits,
)
from lightsout.errors import InputError

Duration: TypeAlias = timedelta | str | float | None  # such as "30 min"; a number is seconds
LastLevel: TypeAlias = str | int | Iterable[str | int] | None  # a level's id, or one for each set

SURVIVAL = ["survival", "survival_low", "survival_high"]
_SHORTEST_ABSENCE = 10 * 60  # seconds
_SESSION_USED = 0.85  # menus and a late start take the rest


def funnel(
    attempts: Attempts,
    sets: Sets = None,
    *,
    columns: Columns = None,
    away: Duration = None,
    session: Duration = None,
    last_level: LastLevel = None,
) -> pd.DataFrame:
    """Count the players who `tried` each level, ever `won` it, and `stopped` the game there.

    Those who `finished` the set or are still `playing` have not stopped. `survival` is the share
    who have not quit by the end of the level, within `survival_low` to `survival_high` at 95%.
    `clicks` and `seconds` are the medians of what a player spent, and `hints` is the total.
    `current` tells whether the board is the level's board in `sets` (the classic sets and the
    packs in use).

    `attempts` are records, a folder of logs, or any game's DataFrame or CSV file, whose own column
    names go in `columns`. A player has quit once they have been `away` for so long, unless they
    had played out a `session` of fixed length, such as "30 min". Whoever reached `last_level`, the
    id of a level after which testers were to stop, has finished; a list gives one for each set.

    >>> log = pd.DataFrame({"player": [*"aabbcd"], "level": [1, 2, 1, 2, 1, 1]})
    >>> funnel(log.assign(won=[1, 1, 1, 0, 0, 0]))[["tried", "stopped", "finished", "survival"]]
       tried  stopped  finished  survival
    0      4        2         0      0.50
    1      2        1         1      0.25
    """
    playtest = read_playtest(attempts, sets, columns)
    ends = endings(playtest, away, session, last_level)
    spent = visits(playtest.table).groupby(VERSION)

    def ended(how: str) -> pd.Series:
        return ends[ends.ending == how].groupby(VERSION).size().reindex(counts.index, fill_value=0)

    counts = spent.agg(tried=("won", "size"), won=("won", "sum"))
    counts["stopped"], counts["attempts"] = ended("stopped"), playtest.table.groupby(VERSION).size()
    counts["finished"], counts["playing"] = ended("finished"), ended("playing")
    counts[["clicks", "seconds"]] = spent[["clicks", "seconds"]].median()
    counts["hints"] = spent.hints.sum().astype(int)
    table = playtest.by_version(counts)
    table[SURVIVAL] = np.nan
    for name, of_set in ends.groupby("set"):
        if name and playtest.is_ordered:
            rows = table.set == name
            table.loc[rows, SURVIVAL] = survival(of_set).reindex(table.number[rows]).to_numpy()
    return table


def endings(
    playtest: Playtest,
    away: Duration = None,
    session: Duration = None,
    last_level: LastLevel = None,
) -> pd.DataFrame:
    """For each player and set, the attempt at the furthest level, with how their run there ended.

    `ending` is "finished", "playing", "stopped", or "moved" for one who went on to another set.
    `first` is the level at which they came in. Levels with no order end at the last one played.
    """
    table, keys = playtest.table, ["player", "set"]
    if "finished" in table:
        completes = table.finished.astype(bool)
    else:
        last_number = table.set.map({name: length for name, (_, length) in playtest.sets.items()})
        completes = table.won & (table.number == last_number) & playtest.is_ordered
    completes |= _reached(playtest, last_level)
    runs = table.assign(completes=completes).groupby(keys)
    table = table.assign(first=runs.number.transform("min"), done=runs.completes.transform("any"))
    if playtest.is_ordered:
        table = table.sort_values("number", kind="stable")
    ends = table.drop_duplicates(keys, keep="last")
    latest = playtest.table.drop_duplicates("player", keep="last").set_index("player")
    has_moved = ends.player.map(latest.set) != ends.set
    is_playing = ends.player.map(_still_playing(playtest.table, latest, away, session)).astype(bool)
    ending = np.select(
        [ends.done, has_moved, is_playing], ["finished", "moved", "playing"], "stopped"
    )
    return ends.assign(ending=ending)


def level_names(last_level: LastLevel) -> list[str]:
    """One level, several or none, as a list."""
    if isinstance(last_level, Iterable) and not isinstance(last_level, str):
        return [str(each) for each in last_level]
    return [] if last_level is None else [str(last_level)]


def _reached(playtest: Playtest, last_level: LastLevel) -> pd.Series:
    """The attempts at or past the level at which a test ended.

    Won or not: whoever fails there was not going to play on either, so their stop tells nothing.
    """
    table, places = playtest.table, playtest.places
    reached = pd.Series(False, table.index)
    for level in level_names(last_level):
        if level not in places:
            example = str(table.level.iloc[0])
            raise InputError(
                f"last_level must name a level as the logs do, such as {example!r}, "
                f"not {level[:60]!r}"
            )
        home, number = places[level]
        is_there = table.number >= number if playtest.is_ordered else table.number == number
        reached |= (table.set == home) & is_there
    return reached


def _still_playing(
    table: pd.DataFrame, latest: pd.DataFrame, away: Duration, session: Duration
) -> pd.Series:
    """Who was seen lately, or ran out of time. With no clock, whose last attempt is still open."""
    players, end = table.groupby("player"), table.time.max()
    if away is None:
        breaks = players.time.diff().fillna(0).groupby(table.player).max()
        limit = np.nanmax([_SHORTEST_ABSENCE, breaks.quantile(0.95), (end - table.time.min()) / 20])
    else:
        limit = _seconds(away, "away")
    is_playing: pd.Series = (end - latest.time < limit) | (
        latest.time.isna() & latest.is_open & (limit > 0)
    )
    if session is not None:
        played = np.fmax(players.seconds.sum(), players.time.max() - players.time.min())
        is_playing |= played >= _SESSION_USED * _seconds(session, "session")
    return is_playing


def _seconds(duration: timedelta | str | float, name: str) -> float:
    try:
        seconds = float(duration)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        seconds = pd.to_timedelta(duration, errors="coerce").total_seconds()
    if not seconds >= 0:
        raise InputError(f'{name} must be seconds, or a time such as "30 min", not {duration!r}')
    return seconds


def survival(ends: pd.DataFrame) -> pd.DataFrame:
    """Estimate the share who have not quit by the end of each level of one set, within 95%.

    This is Kaplan and Meier's curve. A player counts from their first level to their furthest,
    and only one who "stopped" lowers it. It ends where nobody is left to follow.
    """
    ends = ends.sort_values("first")
    past_a_gap = (ends["first"] > ends.number.cummax().shift()).cummax()
    ends = ends[~past_a_gap]
    numbers = np.arange(ends["first"].min(), ends.number.max() + 1)
    present = np.searchsorted(ends["first"], numbers, "right")
    present -= np.searchsorted(np.sort(ends.number), numbers)
    stops = ends.number[ends.ending == "stopped"]
    quits = np.bincount(stops - numbers[0], minlength=len(numbers))
    share = np.cumprod(1 - quits / present)
    with np.errstate(divide="ignore", invalid="ignore"):
        reach = Z95 * np.sqrt(np.cumsum(quits / present / (present - quits))) / np.log(share)
    low, high = (np.nan_to_num(share ** np.exp(side * reach)) for side in (-1, 1))
    # That is Greenwood's interval, which has no width before the first quit or after the last.
    low = np.where(share == 1, wilson(*[np.minimum.accumulate(present)] * 2)[0], low)
    before = np.concatenate([[1], share[:-1]])
    high = np.where(share == 0, wilson(0, present / before)[1], high)
    return pd.DataFrame(dict(zip(SURVIVAL, (share, low, high), strict=True)), index=numbers)


def compare_versions(
    attempts: Attempts,
    level: str | int,
    versions: tuple[str, str] | None = None,
    *,
    sets: Sets = None,
    columns: Columns = None,
    away: Duration = None,
    session: Duration = None,
    last_level: LastLevel = None,
) -> pd.DataFrame:
    """Compare two versions of a level: each measure's `change`, within `low` to `high` at 95%.

    `versions` are two boards, or two values of a table's `version` column. By default they are the
    former version that was played most, and the current one. A player counts only for the version
    that they met first, so that the two groups are independent. The rest is as for `funnel`.

    >>> log = pd.DataFrame({"player": range(40), "level": 7, "version": ["a"] * 20 + ["b"] * 20})
    >>> log["won"] = [True] * 5 + [False] * 15 + [True] * 16 + [False] * 4
    >>> row = compare_versions(log, 7).iloc[0]
    >>> f"{row.measure}: {row.change:+.0%} ({row.low:+.0%} to {row.high:+.0%})"
    'won at once: +55% (+24% to +73%)'
    """
    playtest = read_playtest(attempts, sets, columns)
    rows = playtest.table[playtest.table.level.astype(str) == str(level)]
    met = rows.drop_duplicates("player")
    pair = _pair(met, str(level), versions)
    ends = endings(playtest, away, session, last_level)
    ending = ends[ends.level.isin(met.level)].set_index("player").ending
    players = met[[*VERSION, "player"]].merge(visits(rows))
    players["ending"] = players.player.map(ending)
    groups = [players[players.board == version] for version in pair]
    measures = {
        "won at once": _shares(*(group.at_once for group in groups)),
        "won in the end": _shares(*(group.won for group in groups)),
        "quit here": _shares(*(g.ending[g.ending != "playing"] == "stopped" for g in groups)),
        "clicks": _means(*(group.clicks.dropna() for group in groups)),
        "seconds": _means(*(group.seconds.dropna() for group in groups)),
    }
    table = pd.DataFrame(
        [(name, *figures) for name, figures in measures.items() if figures],
        columns=["measure", "before", "after", "change", "low", "high"],
    )
    table.attrs = {"versions": pair, "players": tuple(map(len, groups))}
    return table


def _pair(met: pd.DataFrame, level: str, wanted: tuple[str, str] | None) -> tuple[str, str]:
    played = met.groupby("board").agg(current=("current", "any"), players=("won", "size"))
    found = list(played.sort_values(["current", "players"]).index)
    if len(found) < 2:
        cause = "was first met in only one version" if found else "was not played"
        raise InputError(f"level {level[:40]} {cause}, so there is nothing to compare")
    pair = list(map(str, wanted or found[-2:]))
    if len(pair) != 2 or len(set(pair) & set(found)) != 2:
        raise InputError(f"versions must be two of {', '.join(found)[:300]}")
    return pair[0], pair[1]


def _shares(before: pd.Series, after: pd.Series) -> tuple[float, ...]:
    """With Newcombe's interval, which is made of the two Wilson intervals."""
    if before.empty or after.empty:
        return ()
    old, new = float(before.mean()), float(after.mean())
    low, high = wilson([before.sum(), after.sum()], [len(before), len(after)])
    down, up = np.hypot(new - low[1], high[0] - old), np.hypot(high[1] - new, old - low[0])
    return old, new, new - old, new - old - down, new - old + up


def _means(before: pd.Series, after: pd.Series) -> tuple[float, ...]:
    """With Welch's interval, where each side has two players and they are not all alike."""
    from scipy.special import stdtrit  # slow to import

    if before.empty or after.empty:
        return ()
    old, new = float(before.mean()), float(after.mean())
    sizes = np.array([len(before), len(after)])
    variances, reach = np.array([before.var(), after.var()], float) / sizes, np.nan
    if variances.sum() > 0:
        freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
        reach = stdtrit(freedom, 0.975) * np.sqrt(variances.sum())
    return old, new, new - old, new - old - reach, new - old + reach
