"""Our solver beside galois's `row_reduce`, on the same solvable boards."""

import galois
import numpy as np

from lightsout import Board, optimal_clicks, solve
from lightsout.batches import press_matrix
from lightsout.packs import VARIANTS
from tests.benchmarks.timing import best_seconds, report

BATCH, SAMPLE = 200_000, 20


def measure(variant):
    size, states = variant
    matrix, field = press_matrix(variant.rules).astype(int), galois.GF(states)
    plans = np.random.default_rng(1).integers(states, size=(BATCH, size * size))
    cells = (plans @ matrix.T % states).reshape(BATCH, size, size)
    systems = [field(np.column_stack([matrix, -b.ravel() % states])) for b in cells[:SAMPLE]]
    boards = [Board.from_rows(rows, states) for rows in cells[:SAMPLE]]

    theirs = best_seconds(lambda: [system.row_reduce() for system in systems]) / SAMPLE
    batch = best_seconds(lambda: optimal_clicks(cells, states)) / BATCH
    single = best_seconds(lambda: [solve(board) for board in boards], 50) / SAMPLE
    for name, ours, target in (("optimal_clicks", batch, 20_000), ("solve", single, 100)):
        report(
            f"{name}, {variant.name}, a board",
            f"{ours * 1e6:.2f} µs, {theirs / ours:,.0f}×",
            baseline=f"galois {theirs * 1e3:.1f} ms",
            target=f"≥ {target:,}×",
            met=theirs / ours >= target,
        )


if __name__ == "__main__":
    for variant in VARIANTS:
        measure(variant)
