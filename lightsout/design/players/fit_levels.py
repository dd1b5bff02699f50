"""What each level cost its testers, and what the model expects it to cost.

A *cost* is the moves spent on a board up to its first win. Whoever needed a hint or gave up had not
finished paying, so theirs is twice the sum of their moves and the par. Costs are averaged as
logarithms, so that twice as hard means the same on every level.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lightsout.board import Board
from lightsout.design.players.fit_presses import Floats, Version
from lightsout.design.players.population import population
from lightsout.design.players.runs import play
from lightsout.formats.playlog import Record
from lightsout.play.sight import Weights

MIN_TESTERS = 3  # of a level, before it has a cost
_POPULATION, _RUNS = population(5), 32
_MAD_TO_DEVIATION = 1.4826
_ROUNDS = 30
_HUBER = 1.345  # deviations, past which a level pulls a trend no harder
_RIDGE = 0.3  # which shares a slope between two scales that rise together
_TREND_ROUNDS = 5


def _log_cost(moves: ArrayLike, par: ArrayLike, unaided: ArrayLike) -> Floats:
    return np.log(np.maximum(1, np.where(unaided, moves, 2 * np.add(moves, par))), dtype=float)


def level_costs(visits: pd.DataFrame) -> pd.DataFrame:
    """For each `level` that enough testers played: `testers`, `cost` as a logarithm, and `error`.

    `visits` has a row for each `player` and level, with `moves`, `par`, `unaided` and `is_open`.
    Each tester's own pace is taken out, since only the keener ones reach the late levels.
    """
    # A closed tab stays open in the log. Past par it is a struggle, and before that says nothing.
    table = visits[~visits.is_open.astype(bool) | (visits.moves > visits.par)]
    table = table[table.groupby("level").player.transform("size") >= MIN_TESTERS]
    if table.empty:
        return pd.DataFrame({"testers": [], "cost": [], "error": []})
    costs = _log_cost(table.moves, table.par, table.unaided)
    who, (where, numbers) = pd.factorize(table.player)[0], pd.factorize(table.level, sort=True)
    testers, paces = np.bincount(where), np.zeros(who.max() + 1)
    for _ in range(_ROUNDS):
        means = np.bincount(where, costs - paces[who]) / testers
        # Counting one more level, of usual pace, keeps a short visit from being explained away.
        paces = np.bincount(who, costs - means[where]) / (np.bincount(who) + 1)
    spare = max(1, len(costs) - len(means) - len(paces) + 1)
    deviation = np.sqrt(np.square(costs - means[where] - paces[who]).sum() / spare)
    columns = {"testers": testers, "cost": means, "error": deviation / np.sqrt(testers)}
    return pd.DataFrame(columns, index=numbers)


def observed_costs(attempts: Sequence[Record], levels: Mapping[Version, int]) -> pd.DataFrame:
    """`level_costs` from records, by the numbers in `levels`."""
    visits: dict[tuple[str, int], list[Record]] = {}
    for record in sorted(attempts, key=lambda record: record.started):
        tries = visits.setdefault((record.player, levels[record.level, record.board]), [])
        if not tries or tries[-1].outcome != "won":
            tries.append(record)
    rows = [(*key, *_visit(tries)) for key, tries in visits.items()]
    columns = ["player", "level", "moves", "par", "unaided", "is_open"]
    return level_costs(pd.DataFrame(rows, columns=columns))


def _visit(tries: Sequence[Record]) -> tuple[int, int, bool, bool]:
    moves, outcome = sum(each.clicks for each in tries), tries[-1].outcome
    is_unaided = outcome == "won" and not any(each.hints for each in tries)
    return moves, tries[0].optimal, is_unaided, outcome == "playing"


def simulated_costs(boards: Sequence[Board], pars: Sequence[int], weights: Weights) -> Floats:
    """The logarithm of what each board costs simulated players of varied skill and patience."""
    costs = np.zeros(len(boards))
    for rules in {board.rules for board in boards}:
        places = [n for n, board in enumerate(boards) if board.rules == rules]
        cells = np.array([boards[n].excess for n in places], np.uint8)
        moves, won = play(rules, cells, _RUNS, 0, weights=weights, players=_POPULATION)
        costs[places] = _log_cost(moves, np.take(pars, places)[:, None, None], won).mean(
            axis=(1, 2)
        )
    return costs


class Trend(NamedTuple):
    """How a figure rises from level to level with a few scales, such as par and effort."""

    height: float
    slopes: Floats

    def at(self, scales: ArrayLike) -> Floats:
        return np.asarray(self.height + np.asarray(scales) @ self.slopes)


def fit_trend(scales: Floats, values: Floats) -> Trend:
    """Fit `values` to `scales`, which has a row for each level. No slope is negative.

    The fit is Huber's, so the few levels that stand out cannot pull it toward themselves.
    """
    from scipy.optimize import nnls  # slow to import

    spread = np.where(np.ptp(scales, axis=0) > 0, scales.std(axis=0), 1)
    weights, ridge = np.ones(len(values)), np.diag(np.sqrt(_RIDGE) * spread)
    for _ in range(_TREND_ROUNDS):
        centre, mean = np.average(scales, 0, weights), np.average(values, weights=weights)
        root = np.sqrt(weights)
        across = np.vstack([root[:, None] * (scales - centre), ridge])
        slopes = nnls(across, np.append(root * (values - mean), np.zeros(len(ridge))))[0]
        trend = Trend(float(mean - centre @ slopes), slopes)
        misses = np.abs(values - trend.at(scales))
        limit = max(_HUBER * usual_miss(misses), 1e-9)
        weights = limit / np.maximum(misses, limit)
    return trend


def usual_miss(misses: Floats) -> float:
    """Their standard deviation, as the median miss gives it: a few large ones do not count."""
    return _MAD_TO_DEVIATION * float(np.median(np.abs(misses)))
