"""The tuner's redraw, the editor's answer to a click, and the simulated players."""

import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from lightsout.board import Board
from lightsout.design.building.measures import board_features
from lightsout.design.building.tuning import new_pack
from lightsout.design.players.population import PLAYERS
from lightsout.design.players.trials import simulate
from lightsout.design.widgets import Editor, Tuner
from lightsout.formats.pack_file import pack_ids, read_classic
from lightsout.packs import TIERS, VARIANTS
from lightsout.paths import project_folder
from tests.benchmarks.timing import best_seconds, report
from tests.design.tool_driver import control, send, value

RUNS = 200
HEART = "_00_00_/0000000/0000000/0000000/_00000_/__000__/___0___"


def slider_redraws(tuner, group=None):
    """Each change is new to the caches; a new seed, which reuses nothing, is the slowest."""
    high = int(value(tuner, "Par to", group))
    changes = {"Seed": 900, "Par to": high - 1, "Bend": 0.9, "Variation": 2, "Symmetric": 8}
    for change in changes.items():
        key = control(tuner, change[0], group)["data-edit"]
        yield best_seconds(partial(send, tuner, key, str(change[1])), 1)


def redraws(variant):
    tuner = Tuner(*variant)
    for tier in TIERS:
        yield from slider_redraws(tuner, tier.capitalize())


def pack_redraws(folder, pack_id):
    """Each slider, and then each edit by hand."""
    tuner = Tuner(folder=folder, pack=pack_id)
    tuning = tuner.tuning
    if tuning.source(pack_id).stretches:
        yield from slider_redraws(tuner)
        yield best_seconds(lambda: tuner.attempt(tuning.insert, pack_id, 8), 1)
    edits = {
        tuning.swap: (12, 17),
        tuning.move: (3, 9),
        tuning.delete: (5,),
        tuning.mark_breather: (12,),
    }
    for edit, numbers in edits.items():
        yield best_seconds(lambda e=edit, n=numbers: tuner.attempt(e, pack_id, *n), 1)


def report_redraws(name, times):
    report(
        f"tuner redraw, {name}",
        f"{median(times) * 1e3:.0f} ms, worst {max(times) * 1e3:.0f} ms",
        target="≤ 300 ms",
        met=max(times) <= 0.3,
    )


def opening_seconds():
    """In a new Python, as a notebook's first cell does it."""
    code = "from lightsout.design.widgets import Tuner; Tuner(5, 2, 14)"
    return best_seconds(lambda: subprocess.run([sys.executable, "-c", code], check=True), 3)


def plain_greedy_run(level, chance):
    """The cheapest of the four players, as one would first write it."""
    board = level.board
    cells = [divmod(n, board.rules.width) for n in range(board.rules.cell_count)]
    for _ in range(len(cells) + 2 * level.optimal):
        if board.is_solved:
            return
        board = min((board.press(*c) for c in cells), key=lambda b: b.lit + 3 * chance.random())


def main():
    sets = read_classic()
    levels = [level for level_set in sets.values() for level in level_set.levels]
    simulate(levels[:1])

    opening = opening_seconds()
    report("import and open the tuner", f"{opening:.2f} s", target="≤ 1.5 s", met=opening <= 1.5)
    for variant in VARIANTS:
        report_redraws(variant.name, list(redraws(variant)))
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(project_folder("levels"), Path(scratch) / "levels")
        new_pack("7x7-heart", Board.parse(HEART).rules, folder=folder)
        for pack_id in pack_ids(folder):
            report_redraws(f"pack {pack_id}", list(pack_redraws(folder, pack_id)))
    for variant in (VARIANTS[1], VARIANTS[-1]):
        editor = Editor(sets[variant].levels[14].board)
        times = [best_seconds(lambda e=editor, n=n: e.click((n, n)), 1) for n in range(5)]
        report(f"editor click, {variant.name}", f"{median(times) * 1e3:.0f} ms")

    ours, chance = best_seconds(lambda: simulate(levels, RUNS), 2), random.Random(1)
    one_run_each = best_seconds(lambda: [plain_greedy_run(level, chance) for level in levels], 1)
    plain = one_run_each * RUNS * len(PLAYERS)
    report(
        f"simulate, 180 levels × {RUNS} runs × 4 players",
        f"{ours:.2f} s, {plain / ours:,.0f}×",
        baseline=f"plain Python {plain:,.0f} s, scaled up",
        target="≤ 2 s",
        met=ours <= 2,
    )
    each = best_seconds(lambda: [board_features(level.board) for level in levels]) / len(levels)
    report("features, a board", f"{each * 1e6:.0f} µs")


if __name__ == "__main__":
    main()
