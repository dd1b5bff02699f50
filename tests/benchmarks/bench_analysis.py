"""The waits of a designer who reads a large log, each as a whole command.

Give the path of a checkout of commit 1920353, with a `.venv`, to time that in the same run.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

import numpy as np
import pandas as pd

from tests.benchmarks.timing import report

PLAYERS, LEVELS = 50_000, 40
PYTHON = ".venv/bin/python"


def call(name, source):
    return ["-c", f"from lightsout.design import {name}; {name}({source!r})"]


# Each job, and the share of the last release's time that it should take.
JOBS = {
    "funnel, 50,000 players": (call("funnel", "log.csv"), 3 / 16),
    "rate_levels, 50,000 players": (call("rate_levels", "log.csv"), 1),
    "funnel, 10 players": (call("funnel", "small.csv"), 1),
}


def write_inputs(folder):
    rng = np.random.default_rng(0)
    player = np.arange(PLAYERS).repeat(rng.geometric(0.07, PLAYERS).clip(max=LEVELS))
    log = pd.DataFrame({"player": [f"user-{n}" for n in player]})
    place = log.groupby("player").cumcount()
    log["level"], log["won"] = "level " + (place + 1).astype(str), rng.random(len(log)) < 0.8
    log["clicks"], log["seconds"] = rng.integers(3, 60, len(log)), rng.integers(5, 300, len(log))
    log["time"] = 1_780_000_000 + 50 * player + 120 * place
    log.to_csv(folder / "log.csv", index=False)
    log[player < 10].to_csv(folder / "small.csv", index=False)


def cpu_seconds(python, arguments, folder):
    before = getrusage(RUSAGE_CHILDREN)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # idle threads would count as work
    subprocess.run(
        [python, *arguments], cwd=folder, env=environment, check=True, capture_output=True
    )
    after = getrusage(RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(other=None):
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for name, (arguments, share) in JOBS.items():
            now = cpu_seconds(sys.executable, arguments, folder)
            then = other and cpu_seconds(Path(other, PYTHON).absolute(), arguments, folder)
            report(
                name,
                f"{now:.2f} s of CPU",
                baseline=f"{then:.2f} s, so {now / then:.2f} of it" if then else "none given",
                target=f"{share:.2f} of the baseline",
                met=not then or now <= share * then,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
