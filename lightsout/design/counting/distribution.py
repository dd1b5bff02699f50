"""How many boards have each par: exactly where we can, by sampling where we cannot."""

from numbers import Integral
from random import Random
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lightsout import Board, Rules, solve
from lightsout.batches import Matrix, modulo, optimal_clicks, press_matrix
from lightsout.design.counting.exact import draw_plan, exact_count, plan_counts
from lightsout.design.intervals import wilson
from lightsout.errors import InputError, SearchTooLarge, check_whole
from lightsout.linear import system

MAX_SAMPLES = 10**7
MAX_DRAWN = 10**5
_MAX_WORK = 2**40  # cells priced by the solver in one call: some minutes
_DEFAULT_SHARE = 32  # a default that is out of reach shrinks to one part in so many of that
_SEARCH_WORK = 2**36  # the same, for a search that may well find nothing
_SEARCH_TRIES = 2**19  # in a row that find nothing, before giving up
_BATCH_CELLS = 2**20


def census(size: int | None = None, states: int = 2, *, rules: Rules | None = None) -> pd.Series:
    """Count the solvable boards of each par, exactly.

    Give the `size` of a classic square grid, or any `rules`. Where the total outgrows 64 bits the
    counts are Python integers. Raises SearchTooLarge at once where exact is out of reach.

    >>> census(size=4).tolist()
    [1, 16, 120, 560, 1387, 1440, 540, 32]
    """
    rules = _rules(size, states, rules)
    try:
        counts = exact_count(rules).counts
    except SearchTooLarge:
        _affordable(rules, _MAX_WORK)  # beyond the solver, the advice to sample would fail too
        raise
    kind = np.int64 if sum(counts) < 2**63 else object
    return pd.Series(counts, pd.RangeIndex(len(counts), name="clicks"), kind, "boards")


def estimate_census(
    size: int | None = None,
    states: int = 2,
    *,
    rules: Rules | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Estimate each par's `share` of the solvable boards, within `low` to `high` at 95%.

    It takes 100,000 `samples` by default, or some seconds' worth where boards are slow to solve.
    """
    rules = _rules(size, states, rules)
    samples = _allowed(samples, 100_000, min(MAX_SAMPLES, _affordable(rules, _MAX_WORK)))
    rng, step = _generator(seed), max(1, _BATCH_CELLS // rules.cell_count)
    optima = [
        optimal_clicks(_uniform_boards(rules, min(step, samples - done), rng), rules=rules)
        for done in range(0, samples, step)
    ]
    hits = np.bincount(np.concatenate(optima))
    low, high = wilson(hits, samples)
    columns = {"sampled": hits, "share": hits / samples, "low": low, "high": high}
    return pd.DataFrame(columns).rename_axis("clicks")


def scramble_yields(
    size: int | None = None,
    states: int = 2,
    *,
    rules: Rules | None = None,
    up_to: int = 20,
    method: Literal["random", "planned"] = "random",
    samples: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Tabulate the share of scrambles of 1 to `up_to` presses (rows) that have each par.

    A "random" scramble presses anywhere on a dark board, repeats included. A "planned" one, which
    the level generator uses, undoes a random plan in which no presses cancel. Each row has 2,000
    `samples` by default, or fewer where boards are slow to solve.
    """
    rules = _rules(size, states, rules)
    p, cells = rules.states, np.array(rules.buttons, np.intp)
    if method not in ("random", "planned"):
        raise InputError(f"method must be 'random' or 'planned', not {method!r}")
    if not len(cells):
        raise InputError("no cell can be pressed, so no board can be scrambled")
    check_whole(up_to, "up_to", 1, len(cells) * (p - 1) if method == "planned" else 10_000)
    most = min(_affordable(rules, _MAX_WORK) // up_to, 2**25 // (rules.cell_count * p))
    samples = _allowed(samples, 2000, min(most, MAX_SAMPLES // up_to))
    rng, everyone = _generator(seed), np.arange(samples)
    if method == "planned":
        clicks, step = rng.permuted(np.tile(cells, (samples, p - 1)), axis=1).T[:up_to], 1
    else:
        clicks, step = rng.choice(cells, (up_to, samples)), p - 1
    plans, shares = np.zeros((samples, rules.cell_count), np.uint8), []
    for clicked in clicks:
        plans[everyone, clicked] = modulo(plans[everyone, clicked] + step, p)
        optima = optimal_clicks(_cleared_by(plans, rules), rules=rules)
        shares.append(pd.Series(np.bincount(optima) / samples))
    table = pd.DataFrame(shares, pd.RangeIndex(1, up_to + 1, name="scramble clicks"))
    return table.fillna(0.0).rename_axis(columns="optimal")


def sample_boards(
    size: int | None = None,
    states: int = 2,
    *,
    rules: Rules | None = None,
    optimal: int,
    count: int = 1,
    seed: int = 0,
) -> list[Board]:
    """Draw boards of the par `optimal`, independently and uniformly.

    Wherever `census` works, this reaches the rarest boards as easily as the commonest. Elsewhere
    it draws and rejects, and raises SearchTooLarge if the boards prove too rare.
    """
    rules = _rules(size, states, rules)
    check_whole(count, "count", 0, MAX_DRAWN)
    check_whole(optimal, "optimal", 0, len(rules.buttons) * (rules.states - 1 + rules.lit_only))
    check_whole(seed, "seed", 0, 2**63)
    try:
        exact = exact_count(rules)
    except SearchTooLarge:
        return _by_rejection(rules, int(optimal), count, int(seed))
    if optimal >= len(exact.counts):
        raise InputError(f"no board needs {optimal} clicks; the most is {len(exact.counts) - 1}")
    plans = exact.draw(int(optimal), count, Random(int(seed)))
    return [Board(rules, lights) for lights in _cleared_by(plans, rules).tolist()]


def _by_rejection(rules: Rules, optimal: int, count: int, seed: int) -> list[Board]:
    """Draw from whichever are fewer: all solvable boards, or all plans of this length.

    A board with several shortest plans would come up too often among plans. So a plan counts only
    if it is the very one that the solver gives for its board, and every board has one chance.
    """
    p, cells = rules.states, list(rules.buttons)
    boards_in_all = p ** len(cells) // system(rules).quiet_count
    by_plans = not rules.lit_only and plan_counts(len(cells), p)[optimal] < boards_in_all
    tries = min(_SEARCH_TRIES, (2**19 if by_plans else 2**26) // len(cells))
    tries = max(1, min(tries, _affordable(rules, _SEARCH_WORK)))
    lots, rng = Random(seed), _generator(seed)
    found: list[Board] = []
    tried = 0
    while len(found) < count:
        if tried >= tries:
            raise SearchTooLarge(
                f"boards of {optimal} clicks are too rare to draw under these rules: "
                f"{tried:,} tries in a row found none"
            )
        if by_plans:
            plan = np.zeros(rules.cell_count, np.uint8)
            plan[cells] = draw_plan(len(cells), p, optimal, lots)
            board = Board(rules, _cleared_by([plan], rules)[0].tolist())
            drawn, kept = 1, [board] * np.array_equal(solve(board).counts, plan)
        else:
            boards = _uniform_boards(rules, min(tries, 2**8), rng)
            fitting = boards[optimal_clicks(boards, rules=rules) == optimal]
            drawn, kept = len(boards), [Board(rules, lights) for lights in fitting]
        found += kept
        tried = 0 if kept else tried + drawn
    return found[:count]


def _cleared_by(plans: ArrayLike, rules: Rules) -> Matrix:
    """For plans in rows, the boards that they solve, in rows too."""
    effects = (np.asarray(plans, np.float32) @ press_matrix(rules).T).astype(np.uint32)
    goal = np.array(Board.dark(rules).goal.cells, np.uint8)
    return modulo(effects * (rules.states - 1) + goal, rules.states)


def _uniform_boards(rules: Rules, count: int, rng: np.random.Generator) -> Matrix:
    """Every solvable board has equally many plans, so a uniform plan gives a uniform board."""
    return _cleared_by(rng.integers(rules.states, size=(count, rules.cell_count)), rules)


def _allowed(samples: int | None, usual: int, most: int) -> int:
    most = max(most, 1)
    if samples is None:
        return usual if usual <= most else max(1, most // _DEFAULT_SHARE)
    check_whole(samples, "samples", 1, most)
    return samples


def _affordable(rules: Rules, work: int) -> int:
    """How many boards the solver can take for this much work. It refuses what is beyond it."""
    optimal_clicks(np.zeros((0, rules.cell_count), np.uint8), rules=rules)
    quiet_plans = system(rules).quiet_count
    return work // (rules.cell_count * (quiet_plans * (rules.states - 1) + rules.cell_count))


def _generator(seed: int) -> np.random.Generator:
    check_whole(seed, "seed", 0, 2**63)
    return np.random.default_rng(seed)


def _rules(size: int | None, states: int, rules: Rules | None) -> Rules:
    if isinstance(rules, Rules) and size is None:
        if rules.goal and None in rules.goal:
            raise InputError("boards are counted and drawn only for a goal that gives every cell")
        return rules
    if isinstance(size, Integral) and rules is None:
        return Rules(size, size, states)
    raise InputError("give either a size, such as size=5, or rules, such as rules=Rules(5, 4)")
