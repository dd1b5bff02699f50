"""Two versions of one level, side by side: did the change do what it was meant to?"""

import numpy as np
import pandas as pd

from lightsout.design.analysis.attempts import Attempts, Columns, Sets, read_playtest, visits
from lightsout.design.analysis.retention import Duration, LastLevel, endings
from lightsout.design.intervals import wilson
from lightsout.errors import InputError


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
    players = met[["level", "board", "player"]].join(visits(rows), on=["level", "board", "player"])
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
    from scipy.stats import t  # slow to import

    if before.empty or after.empty:
        return ()
    old, new = float(before.mean()), float(after.mean())
    sizes = np.array([len(before), len(after)])
    variances, reach = np.array([before.var(), after.var()], float) / sizes, np.nan
    if variances.sum() > 0:
        freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
        reach = t.ppf(0.975, freedom) * np.sqrt(variances.sum())
    return old, new, new - old, new - old - reach, new - old + reach
