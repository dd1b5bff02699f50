"""Where players quit: who left, who only finished or is still playing, and how many remain."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TypeAlias

import numpy as np
import pandas as pd

from lightsout.design.analysis.attempts import Playtest
from lightsout.design.intervals import wilson
from lightsout.errors import InputError

Duration: TypeAlias = timedelta | str | float | None  # such as "30 min"; a number is seconds
LastLevel: TypeAlias = str | int | Iterable[str | int] | None  # a level's id, or one for each set

SURVIVAL = ["survival", "survival_low", "survival_high"]
_SHORTEST_ABSENCE = 10 * 60  # seconds
_SESSION_USED = 0.85  # menus and a late start take the rest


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
    from lifelines import KaplanMeierFitter  # slow to import

    ends = ends.sort_values("first")
    past_a_gap = (ends["first"] > ends.number.cummax().shift()).cummax()
    ends = ends[~past_a_gap]
    numbers = np.arange(ends["first"].min(), ends.number.max() + 1)
    fitted = KaplanMeierFitter().fit(
        ends.number, ends.ending == "stopped", timeline=numbers, entry=ends["first"] - 0.5
    )
    share = fitted.survival_function_.to_numpy()[:, 0]
    low, high = fitted.confidence_interval_.to_numpy().T
    # Greenwood's interval has no width before the first quit or after the last.
    present = np.searchsorted(ends["first"], numbers, "right")
    present -= np.searchsorted(np.sort(ends.number), numbers)
    low = np.where(share == 1, wilson(*[np.minimum.accumulate(present)] * 2)[0], low)
    before = np.concatenate([[1], share[:-1]])
    high = np.where(share == 0, wilson(0, present / before)[1], high)
    return pd.DataFrame(dict(zip(SURVIVAL, (share, low, high), strict=True)), index=numbers)
