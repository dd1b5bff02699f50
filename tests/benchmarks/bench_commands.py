"""The designer's commands, against another checkout: `python -m … PATH_TO_THAT_CHECKOUT`.

It needs a `.venv` there. The figures are CPU time, children included, so load matters little.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import report

HERE = Path(__file__).parents[2]
# Each with the factor by which it is to be faster than commit 1920353.
COMMANDS = {"packs new fresh": 3.5 / 1.2, "levels build": 5.4 / 0.7, "levels check": 12 / 3}


def cpu_seconds(checkout, command):
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(
            checkout / "levels", Path(scratch, "levels"), copy_function=shutil.copyfile
        )
        line = [
            checkout / ".venv/bin/python",
            "-m",
            "lightsout",
            *command.split(),
            "--folder",
            folder,
        ]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(line, cwd=checkout, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(other=None):
    for command, wanted in COMMANDS.items():
        ours = min(cpu_seconds(HERE, command) for _ in range(3))
        if not other:
            report(f"lightsout {command}", f"{ours:.2f} s")
            continue
        theirs = min(cpu_seconds(Path(other), command) for _ in range(3))
        figure, target = f"{ours:.2f} s, {theirs / ours:.1f}× faster", f"{wanted:.1f}×"
        met = theirs / ours >= wanted
        report(f"lightsout {command}", figure, baseline=f"{theirs:.2f} s", target=target, met=met)


if __name__ == "__main__":
    main(*sys.argv[1:])
