"""Each reader at its usual size and at ten times that: time and memory grow with the job."""

import json
import tempfile
import time
import tracemalloc
from contextlib import suppress
from pathlib import Path

from lightsout import InputError
from lightsout.design.building.source_files import read_curves
from lightsout.formats import pack_file
from lightsout.formats.boards import read_boards
from lightsout.formats.bundle_file import read_bundles
from lightsout.formats.campaign_file import read_economy, read_pack
from lightsout.formats.playlog import read_logs
from lightsout.formats.save_file import read_save
from lightsout.gravity.level import read_levels
from lightsout.paths import project_folder
from lightsout.puzzlegen.config import read_config
from tests.benchmarks.timing import report
from tests.formats.samples import FLIP_ID, GRAVITY_LEVEL, flip_save, log_line

GROWTH, ALLOWED = 10, 15  # noise and the steps in which tables grow take the rest
FLAT = "0010001110001000000000001"


def shipped(name):
    return (project_folder("levels") / name).read_text("utf-8")


def padded(name, filler):
    """A file whose content has a fixed size grows only by comments or white space."""
    text = shipped(name)
    return lambda n: text + filler * (len(text) * (n - 1) // len(filler))


def save(n):
    return json.dumps({"format": 1, "stars": {f"level_{i}": 3 for i in range(500 * n)}})


def curves(path):
    return read_curves(path.parent)


def races(path):
    return list(read_bundles(path.parent)["easy"])


def refusing(read):
    def attempt(path):
        with suppress(InputError):
            read(path)

    return attempt


BUNDLE = shipped("races/easy.jsonl").partition("\n")[0] + "\n"
# File name: its reader, and its content at n times the usual size.
CASES = {
    "boards.csv": (read_boards, lambda n: "id,size,board\n" + f"a,5,{FLAT}\n" * 1000 * n),
    "flat.txt": (read_boards, lambda n: f"{FLAT}\n" * 500 * n),
    "grids.txt": (read_boards, lambda n: "Level\n0100\n1110\n0100\n0000\n\n" * 200 * n),
    "lists.txt": (read_boards, lambda n: "grid = [[0, 1], [1, 1]]\n" * 200 * n),
    "stages.json": (read_boards, lambda n: json.dumps([{"id": 1, "cells": FLAT}] * 200 * n)),
    "flip-ids.txt": (read_boards, lambda n: f"{FLIP_ID}\n" * 200 * n),
    "flip.sav": (read_boards, lambda n: flip_save(1000 * n)),
    "6x6-3.json": (pack_file.read_pack, padded("classic/6x6-3.json", " \n")),
    "curves.toml": (curves, padded("curves.toml", "# a note\n")),
    "economy.toml": (read_economy, padded("economy.toml", "# a note\n")),
    "pack-1.json": (lambda path: read_pack(path, 1), padded("campaign/pack-1.json", " \n")),
    "puzzlegen.cfg": (read_config, lambda n: "seed = 1  # a note\n" * 100 * n),
    "easy.jsonl": (races, lambda n: BUNDLE * 50 * n),
    "levels.bin": (read_levels, lambda n: GRAVITY_LEVEL * 200 * n),
    "save.json": (lambda path: read_save(path.read_text()), save),
    "log.jsonl": (read_logs, lambda n: "".join(map(log_line, range(1000 * n)))),
    # Shapes on which a careless pattern or loop is quadratic.
    "wide.csv": (refusing(read_boards), lambda n: f"board,{str([*range(2000 * n)])[1:-1]}"),
    "one-line.txt": (refusing(read_boards), lambda n: "Title " + "0a " * 10_000 * n),
    "colons.txt": (refusing(read_boards), lambda n: "Title" + ": " * 10_000 * n),
    "blank.txt": (refusing(read_boards), lambda n: " \n" * 50_000 * n),
    "quotes.cfg": (refusing(read_config), lambda n: "=“" * 1500 * n),
    "dotted/curves.toml": (refusing(curves), lambda n: "a." * 10_000 * n + "a = 1"),
}


def cost(read, path, content):
    """CPU seconds and peak bytes."""
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    times = []
    for _ in range(5):
        start = time.process_time()
        read(path)
        times.append(time.process_time() - start)
    tracemalloc.start()
    read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak


if __name__ == "__main__":
    for name, (read, content) in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            usual, large = (cost(read, Path(folder, name), content(n)) for n in (1, GROWTH))
        slower, larger = large[0] / usual[0], large[1] / usual[1]
        report(
            f"reading {name}, {GROWTH}× the size",
            f"time {slower:.1f}×, memory {larger:.1f}×",
            baseline=f"usual {usual[0] * 1e3:.2f} ms, {usual[1] / 2**10:,.0f} KiB",
            target=f"≤ {ALLOWED}×",
            met=max(slower, larger) <= ALLOWED,
        )
