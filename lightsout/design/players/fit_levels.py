"""What each level cost its testers, and what the model expects it to cost.

A *cost* is the moves spent on a board up to its first win. Whoever needed a hint or gave up had not
finished paying, so theirs is twice the sum of their moves and the par. Costs are averaged as
logarithms, so that twice as hard means the same on every level.
"""

from collections.abc import Mapping, Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from lightsout.board import Board
from lightsout.design.players.fit_presses import Floats, Version
from lightsout.design.players.population import population
from lightsout.design.players.runs import play
from lightsout.formats.playlog import Record
from lightsout.play.sight import Weights

MIN_TESTERS = 3  # of a level, before it is predicted or judged
WALL_RATIO = 1.5  # of a wall's cost to its prediction, at least
_WALL_ERRORS = 2.0  # standard errors, at least
_FALSE_ALARMS = 0.4  # that chance may raise among all the levels
_POPULATION, _RUNS = population(5), 32
_MAD_TO_DEVIATION = 1.4826
_ROUNDS = 30


def _log_cost(moves: ArrayLike, par: ArrayLike, unaided: ArrayLike) -> Floats:
    return np.log(np.maximum(1, np.where(unaided, moves, 2 * np.add(moves, par))), dtype=float)


def observed_costs(attempts: Sequence[Record], levels: Mapping[Version, int]) -> pd.DataFrame:
    """For each level that enough testers played: `testers`, `cost` as a logarithm, and `error`.

    Each tester's own pace is taken out, since only the keener ones reach the late levels.
    """
    visits: dict[tuple[str, int], list[Record]] = {}
    for record in sorted(attempts, key=lambda record: record.started):
        tries = visits.setdefault((record.player, levels[record.level, record.board]), [])
        if not tries or tries[-1].outcome != "won":
            tries.append(record)
    table = pd.DataFrame(
        [
            (*key, sum(each.clicks for each in tries), tries[0].optimal, _is_unaided(tries))
            for key, tries in visits.items()
            if tries[-1].outcome != "playing"
        ],
        columns=["player", "level", "moves", "par", "unaided"],
    )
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


def _is_unaided(tries: Sequence[Record]) -> bool:
    return tries[-1].outcome == "won" and not any(each.hints for each in tries)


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


def predicted(
    costs: Floats, known: NDArray[np.bool_], pars: Sequence[int], simulated: Floats | None = None
) -> Floats:
    """Every level's cost, from the `known` levels alone: by par, then by what `simulated` adds.

    People plan, and the model's players do not, so people feel par more than they do. A prediction
    without par would call every long level a wall.
    """
    scale = np.log(pars)
    by_par = _line(scale, costs, known)
    if simulated is None:
        return by_par
    return by_par + _line(simulated - _line(scale, simulated, known), costs - by_par, known)


def _line(scale: Floats, values: Floats, known: NDArray[np.bool_]) -> Floats:
    """A level or rising line with the median of all slopes (Theil and Sen): no wall can pull it."""
    x, y = scale[known], values[known]
    across, up = np.subtract.outer(x, x), np.subtract.outer(y, y)
    slopes = up[across > 0] / across[across > 0]
    slope = max(0.0, float(np.median(slopes))) if len(slopes) else 0.0
    return slope * scale + float(np.median(y - slope * x))


def are_walls(misses: Floats, errors: Floats) -> NDArray[np.bool_]:
    """Which levels cost much more than predicted, and more than chance would explain.

    People do not obey the model, so every level misses its prediction somewhat. A wall must stand
    out from the usual miss as well as from its own sampling error.
    """
    usual = _MAD_TO_DEVIATION * np.median(np.abs(misses))
    misfit = max(0.0, usual**2 - np.median(errors) ** 2)
    sure = max(_WALL_ERRORS, NormalDist().inv_cdf(1 - _FALSE_ALARMS / len(misses)))
    bar = np.maximum(np.log(WALL_RATIO), sure * np.sqrt(misfit + errors**2))
    return np.asarray(misses >= bar)
