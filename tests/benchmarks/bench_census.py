"""The census of 5×5 with 3 states, beside plain numpy that splits the cells in two halves."""

import numpy as np

from lightsout import Rules
from lightsout.batches import matrix_of, span
from lightsout.design import census
from lightsout.design.counting.exact import exact_count
from lightsout.linear import system
from lightsout.packs import VARIANTS
from tests.benchmarks.timing import best_seconds, report

TARGET = 19 / 3  # the baseline's 19 s, brought down to 3 s


def two_halves(rules):
    """Price each half's plans under every quiet plan, merge equal rows, then meet in the middle."""
    p, null_space = rules.states, matrix_of(system(rules).null_space, rules.cell_count)
    quiet = span(null_space, p)
    # Each board has exactly one plan that leaves the free cells alone.
    free = [np.flatnonzero(plan)[-1] for plan in null_space]
    halves = []
    for cells in np.array_split(np.delete(np.arange(rules.cell_count), free), 2):
        plans = span(np.eye(len(cells), dtype=np.uint8), p)
        costs = ((plans[:, None] + quiet[:, cells]) % p).sum(axis=2, dtype=np.uint8)
        halves.append(np.unique(costs, axis=0, return_counts=True))
    (left, left_weights), (right, right_weights) = halves
    right = (right + quiet[:, free].sum(axis=1, dtype=np.uint8)).T.copy()
    counts = np.zeros(rules.cell_count * (p - 1) + 1, np.int64)
    for costs, weight in zip(left, left_weights, strict=True):
        optima = (right + costs[:, None]).min(axis=0)
        counts += weight * np.bincount(optima, right_weights, len(counts)).astype(np.int64)
    return np.trim_zeros(counts, "b").tolist()


def uncached(*variants):
    exact_count.cache_clear()
    return [census(*variant).tolist() for variant in variants]


if __name__ == "__main__":
    answers = []
    theirs = best_seconds(lambda: answers.append(two_halves(Rules(5, 5, 3))), 1)
    ours = best_seconds(lambda: uncached((5, 3)), 3)
    assert answers == uncached((5, 3))
    report(
        "census, 5x5-3",
        f"{ours:.2f} s, {theirs / ours:.0f}×",
        baseline=f"two halves {theirs:.1f} s",
        target=f"≥ {TARGET:.1f}×",
        met=theirs / ours >= TARGET,
    )
    report("census, all six variants", f"{best_seconds(lambda: uncached(*VARIANTS), 3):.2f} s")
