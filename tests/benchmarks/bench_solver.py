"""Our solver beside galois's `row_reduce`, on the same solvable boards."""

from random import Random

import galois
import numpy as np

from lightsout import Board, Rules, optimal_clicks, solve
from lightsout.batches import press_matrix
from lightsout.formats.pack_file import read_packs
from lightsout.linear import System
from lightsout.lit_only import shortest_sequence
from lightsout.packs import VARIANTS
from lightsout.play.attempt import Attempt, prospect
from tests.benchmarks.timing import best_seconds, report

BATCH, SAMPLE, WALK = 200_000, 20, 500
PYODIDE_SLOWER = 10  # an allowance for Python in a phone's browser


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


def measure_largest_elimination():
    rules = Rules(64, 64, 9, wrap=True)
    seconds = best_seconds(lambda: System(rules))
    name = "the elimination at 64×64, 9 states, wrap-around"
    report(name, f"{seconds:.2f} s", target="≤ 1.1 s", met=seconds <= 1.1)


def measure_lit_only_hints():
    """From every board of random walks on the shipped levels, with nothing remembered."""
    dice, slowest = Random(1), 0.0
    for level in read_packs()["lit-only"].levels:
        board = level.board
        for _ in range(WALK):
            shortest_sequence.cache_clear()
            slowest = max(slowest, best_seconds(Attempt.begin(board).hint, 1))
            board = board.after(dice.choice([*filter(board.can_press, board.rules.buttons)]))
            board = level.board if prospect(board).impasse or board.is_solved else board
    in_browser = slowest * PYODIDE_SLOWER
    report(
        "the slowest lit-only hint",
        f"{slowest * 1e3:.1f} ms",
        baseline=f"{in_browser * 1e3:.0f} ms at {PYODIDE_SLOWER}× slower",
        target="≤ 200 ms",
        met=in_browser <= 0.2,
    )


if __name__ == "__main__":
    for variant in VARIANTS:
        measure(variant)
    measure_largest_elimination()
    measure_lit_only_hints()
