"""How far players get and where they quit, and how two versions of a level compare.

A level that has been retuned is another puzzle, so every table has a row for each level and board.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from lightsout.design.intervals import Z95, wilson
from lightsout.design.playtests.attempts import (
    OTHER_GAME,
    VERSION,
    AnyLog,
    Columns,
    Playtest,
    Sets,
    read_playtest,
    stretches,
    visits,
)
from lightsout.design.playtests.foreign_logs import TWO_WAYS
from lightsout.design.words import counted
from lightsout.errors import InputError, warn

Duration: TypeAlias = timedelta | str | float | None  # such as "30 min"; a number is seconds
LastLevel: TypeAlias = str | int | Iterable[str | int] | None  # a level's id, or one for each set

SURVIVAL = ["survival", "survival_low", "survival_high"]
QUESTIONS = {
    "over": "Is the test over? {} may have quit as the log ended, or may still be playing.",
    "session": "Was there a time limit? {} left after about equally long, and may not have quit.",
    "last_level": "Were testers to stop early? {} left at one level, and nobody went further.",
}
_ANSWERS = {
    "over": "over=True or over=False",
    "session": 'session="30 min", or session="inf" for none',
    "last_level": "last_level with that level's id, or last_level=[] for none",
}
_CLOCKS = "time", "other_time"
_SHORTEST_ABSENCE = 10 * 60  # seconds
_SESSION_USED = 0.85  # menus and a late start take the rest
_SHORTEST_SESSION = 5 * 60
_FEWEST_SENT_HOME = 3  # who win the furthest level played and then leave, for that to look planned
_ENOUGH_PRESENT = 0.25  # of the most who are on any level, for a set's curve to begin
_HARMLESS_DOUBT = 0.02  # of survival


class Terms(NamedTuple):
    """What a log cannot say about its test. `funnel` explains each."""

    over: bool | None = None
    away: Duration = None
    session: Duration = None
    last_level: LastLevel = None


def funnel(
    attempts: AnyLog,
    sets: Sets = None,
    *,
    columns: Columns = None,
    over: bool | None = None,
    away: Duration = None,
    session: Duration = None,
    last_level: LastLevel = None,
) -> pd.DataFrame:
    """Count the players who `tried` each level, ever `won` it, and `stopped` the game there.

    Those who `finished` the set or are still `playing` have not stopped, and of those who are
    `unknown` the log cannot tell. `survival` is the share who have not quit by the end of the
    level, within `survival_low` to `survival_high` at 95%; it is NaN where it hangs on the unknown.
    `clicks` and `seconds` are the medians of what a player spent, and `hints` is the total.
    `current` tells whether the board is the level's board in `sets` (the classic sets and the
    packs in use).

    `attempts` are records, a folder of logs, or any game's DataFrame or CSV file, whose own column
    names go in `columns`. If the test is `over`, whoever left has quit; if not, whoever has been
    `away` for so long. But nobody has who played out a `session` of fixed length, such as "30 min";
    "inf" says that there was none. Whoever reached `last_level`, the
    id of a level after which testers were to stop, has finished; a list gives one for each set.

    >>> log = pd.DataFrame({"player": [*"aabbcd"], "level": [1, 2, 1, 2, 1, 1]})
    >>> funnel(log.assign(won=[1, 1, 1, 0, 0, 0]))[["tried", "stopped", "finished", "survival"]]
       tried  stopped  finished  survival
    0      4        2         0      0.50
    1      2        1         1      0.25
    """
    playtest = read_playtest(attempts, sets, columns)
    ends = endings(playtest, Terms(over, away, session, last_level))
    _ask(ends)
    return counted_funnel(playtest, ends)


def counted_funnel(playtest: Playtest, ends: pd.DataFrame) -> pd.DataFrame:
    spent = visits(playtest.table).groupby(VERSION)
    counts = spent.agg(tried=("won", "size"), won=("won", "sum"))

    def ended(how: str) -> pd.Series:
        return ends[ends.ending == how].groupby(VERSION).size().reindex(counts.index, fill_value=0)

    counts["stopped"], counts["attempts"] = ended("stopped"), playtest.table.groupby(VERSION).size()
    counts["finished"], counts["playing"] = ended("finished"), ended("playing")
    counts[["clicks", "seconds"]] = spent[["clicks", "seconds"]].median()
    counts["hints"], counts["unknown"] = spent.hints.sum().astype(int), ended("unknown")
    table = playtest.by_version(counts)
    table[SURVIVAL] = np.nan
    for name, of_set in ends.groupby("set"):
        if name and of_set.is_ordered.all():
            rows = table.set == name
            table.loc[rows, SURVIVAL] = _survival(of_set).reindex(table.number[rows]).to_numpy()
    return table


def endings(playtest: Playtest, terms: Terms) -> pd.DataFrame:
    """For each player and set, the attempt at which their run there ended, and how.

    `ending` is "finished", "playing", "stopped", "moved" for one who went on to another set, or
    "unknown", and then `doubt` names the term that would settle it. A run goes from the level
    `first` to the end of its longest stretch or, where levels have no order, to the last played.
    """
    table, keys = playtest.table, ["player", "set"]
    runs = stretches(table)
    lengths = {name: length for name, (_, length) in playtest.sets.items()}
    if OTHER_GAME in lengths and runs.is_ordered.all() and (runs["count"] > 1).any():
        lengths[OTHER_GAME] = runs["last"][runs["count"] > 1].max()  # a stray may be further on
    runs["length"] = runs.set.map(lengths)
    run = table.groupby(keys, sort=False).ngroup()
    own = runs.iloc[run].set_axis(table.index)
    is_on_course = table.number.between(own["first"], own["last"]) | ~own.is_ordered
    if "finished" in table:
        completes = table.finished == 1
    else:
        wins_last = table.won & (table.number >= own.length) & is_on_course
        completes = wins_last.where(own.is_ordered, own.won == own.length)
    completes |= _reached(playtest, terms.last_level, own.is_ordered) & is_on_course
    done = completes.groupby(run).transform("any")
    table = table.assign(first=own["first"], is_ordered=own.is_ordered, done=done)
    ends = table[(table.number == own["last"]) | ~own.is_ordered].drop_duplicates(keys, keep="last")
    has_moved = ends.player.map(table.groupby("player").set.last()) != ends.set
    leavers = ends.player[~ends.done & ~has_moved]
    states, *others = (_states(table, table[c], leavers, terms) for c in _CLOCKS if c in table)
    if not all(map(states.equals, others)):
        raise InputError(f"the log cannot be used as it is: {TWO_WAYS.format('who has quit')}")
    state = ends.player.map(states)
    if terms.last_level is None and terms.away is None:
        is_furthest = ends.number == ends.groupby("set").number.transform("max")
        is_furthest &= ends.is_ordered & (ends.set != "") & (state == "stopped")
        winners = (is_furthest & ends.won).groupby(ends.set).transform("sum")
        state = state.mask(is_furthest & (winners >= _FEWEST_SENT_HOME), "last_level")
    is_unknown = state.isin(QUESTIONS) & ~has_moved & ~ends.done
    choices = {"finished": ends.done, "moved": has_moved, "unknown": is_unknown}
    ending = np.select(list(choices.values()), list(choices), state.to_numpy(object))
    return ends.assign(ending=ending, doubt=state.where(is_unknown))


def questions(ends: pd.DataFrame) -> dict[str, str]:
    """What must be asked before everyone's ending is known, by the term that answers it."""
    counts = ends.doubt.value_counts()
    return {
        term: question.format(counted(counts[term], "player"))
        for term, question in QUESTIONS.items()
        if term in counts
    }


def _ask(ends: pd.DataFrame) -> None:
    for term, question in questions(ends).items():
        warn(f"{question} Say so with {_ANSWERS[term]}.")


def level_names(last_level: LastLevel) -> list[str]:
    """One level, several or none, as a list."""
    if isinstance(last_level, Iterable) and not isinstance(last_level, str):
        return [str(each) for each in last_level]
    return [] if last_level is None else [str(last_level)]


def _reached(playtest: Playtest, last_level: LastLevel, is_ordered: pd.Series) -> pd.Series:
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
        is_there = (table.number == number) | (table.number > number) & is_ordered
        reached |= (table.set == home) & is_there
    return reached


def _states(table: pd.DataFrame, times: pd.Series, leavers: pd.Series, terms: Terms) -> pd.Series:
    """For each of the `leavers`: "stopped", "playing", or the term that it takes to tell which."""
    clocks, end = times.groupby(table.player), times.max()
    if terms.away is not None:
        limit = _seconds(terms.away, "away")
    else:
        breaks = clocks.diff().fillna(0).groupby(table.player).max()
        limit = np.nanmax([_SHORTEST_ABSENCE, breaks.quantile(0.95), (end - times.min()) / 20])
    players, seen = table.groupby("player"), clocks.max()
    # With no clock, all that shows is whose last attempt is still open.
    is_recent = (end - seen < limit) | (seen.isna() & players.is_open.last() & (limit > 0))
    played = pd.concat([players.seconds.sum(), seen - clocks.min()], axis=1).max(axis=1)
    states = pd.Series("stopped", seen.index)
    if not terms.over:
        states[is_recent] = "over" if terms.over is None and terms.away is None else "playing"
    if terms.session is not None:
        states[played >= _SESSION_USED * _seconds(terms.session, "session")] = "playing"
    elif terms.away is None:
        is_timed = played >= _SESSION_USED * _apparent_session(played, leavers)
        states[is_timed & (states != "playing")] = "session"
    return states.loc[leavers]


def _apparent_session(played: pd.Series, leavers: pd.Series) -> float:
    """The time after which many left together and few played on, or else infinity."""
    times, everyone = np.sort(played.loc[leavers]), np.sort(played)
    together = times.searchsorted(times, "right") - times.searchsorted(_SESSION_USED * times)
    longer = len(everyone) - everyone.searchsorted(times, "right")
    is_likely = (together >= max(2, 0.4 * len(times))) & (4 * longer <= len(everyone))
    is_likely &= times >= _SHORTEST_SESSION
    return float(times[(together * is_likely).argmax()]) if is_likely.any() else np.inf


def _seconds(duration: timedelta | str | float, name: str) -> float:
    try:
        seconds = float(duration)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        seconds = pd.to_timedelta(duration, errors="coerce").total_seconds()
    if not seconds >= 0:
        raise InputError(f'{name} must be seconds, or a time such as "30 min", not {duration!r}')
    return seconds


def _survival(ends: pd.DataFrame) -> pd.DataFrame:
    """The share who have not quit by the end of each level of one set, whoever the unknown are."""
    best = _kaplan_meier(ends, ends.ending == "stopped")
    worst = _kaplan_meier(ends, ends.ending.isin(["stopped", "unknown"]))
    is_known = best.survival - worst.survival <= _HARMLESS_DOUBT
    return best.assign(survival=best.survival.where(is_known), survival_low=worst.survival_low)


def _kaplan_meier(ends: pd.DataFrame, has_quit: pd.Series) -> pd.DataFrame:
    """A player counts from their first level to their last, and only one who quit lowers the curve.

    It begins where a fair share of the players are, so that a stray visitor to an earlier level
    cannot end it there, and it ends where nobody is left to follow.
    """
    size = int(ends.number.max()) + 2
    come, gone = (np.bincount(at, minlength=size) for at in (ends["first"], ends.number + 1))
    present = (come - gone).cumsum()
    start = int((present > max(_ENOUGH_PRESENT * present.max(), present.max() > 1)).argmax())
    numbers = np.arange(start, start + present[start:].argmin())
    present, quits = present[numbers], np.bincount(ends.number[has_quit], minlength=size)[numbers]
    share = np.cumprod(1 - quits / present)
    with np.errstate(divide="ignore", invalid="ignore"):
        reach = Z95 * np.sqrt(np.cumsum(quits / present / (present - quits))) / np.log(share)
    low, high = (np.nan_to_num(share ** np.exp(side * reach)) for side in (-1, 1))
    # That is Greenwood's interval, which has no width before the first quit or after the last.
    low = np.where(share == 1, wilson(*[np.minimum.accumulate(present)] * 2)[0], low)
    before = np.concatenate([[1], share[:-1]]).clip(1e-9)
    high = np.where(share == 0, wilson(0, present / before)[1], high)
    curve = pd.DataFrame(dict(zip(SURVIVAL, (share, low, high), strict=True)), index=numbers)
    # Where all are newcomers, nothing is known of those who had lasted so far.
    is_break = (present == come[numbers]) & (numbers > start) & (before > 1e-9)
    return curve.drop(index=numbers[is_break.cumsum() > 0])


def compare_versions(
    attempts: AnyLog,
    level: str | int,
    versions: tuple[str, str] | None = None,
    *,
    sets: Sets = None,
    columns: Columns = None,
    over: bool | None = None,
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
    ends = endings(playtest, Terms(over, away, session, last_level))
    comparison = compared(playtest, ends, level, versions)
    _ask(ends[ends.level.astype(str) == str(level)])
    return comparison


def compared(
    playtest: Playtest,
    ends: pd.DataFrame,
    level: str | int,
    versions: tuple[str, str] | None = None,
) -> pd.DataFrame:
    rows = playtest.table[playtest.table.level.astype(str) == str(level)]
    met = rows.drop_duplicates("player")
    pair = _pair(met, str(level), versions)
    ending = ends[ends.level.isin(met.level)].set_index("player").ending
    players = met[[*VERSION, "player"]].merge(visits(rows))
    ending = players.player.map(ending)
    players["quit"] = (ending == "stopped").astype(float).mask(ending.isin(["playing", "unknown"]))
    groups, figures = [players[players.board == version] for version in pair], []
    for measure, column, reach in (
        ("won at once", "at_once", _newcombe),
        ("won in the end", "won", _newcombe),
        ("quit here", "quit", _newcombe),
        ("clicks", "clicks", _welch),
        ("seconds", "seconds", _welch),
    ):
        before, after = (group[column].dropna().astype(float) for group in groups)
        if len(before) and len(after):
            old, new, (down, up) = before.mean(), after.mean(), reach(before, after)
            figures.append((measure, old, new, new - old, new - old - down, new - old + up))
    table = pd.DataFrame(figures, columns=["measure", "before", "after", "change", "low", "high"])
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


def _newcombe(before: pd.Series, after: pd.Series) -> tuple[float, float]:
    """How far down and up the change in a share may lie, by the two Wilson intervals."""
    old, new = before.mean(), after.mean()
    low, high = wilson([before.sum(), after.sum()], [len(before), len(after)])
    return np.hypot(new - low[1], high[0] - old), np.hypot(high[1] - new, old - low[0])


def _welch(before: pd.Series, after: pd.Series) -> tuple[float, float]:
    """The same for a mean, where each side has two players and they are not all alike."""
    from scipy.special import stdtrit  # slow to import

    sizes = np.array([len(before), len(after)])
    variances = np.array([before.var(), after.var()], float) / sizes
    if not variances.sum() > 0:
        return np.nan, np.nan
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    reach = stdtrit(freedom, 0.975) * np.sqrt(variances.sum())
    return reach, reach
