"""The designer's waits. Give the path of a checkout of commit 1920353, with a `.venv`, to compare.

Without one, each target is scaled by how long numpy takes to import. The figures are CPU time, so
other work on the machine matters little.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import report

HERE = Path(__file__).parents[2]
NUMPY_SECONDS = 0.2
TUNER = "from lightsout.design.widgets import Tuner; Tuner(size=5, states=2, level=14)"
# Python's arguments, and the seconds at that commit and as wanted, where numpy takes 0.2.
JOBS = {
    "solve, one board": ("-m lightsout solve 01010/11011/00000/11011/01010", 0.7, 0.25),
    "packs new, 20 levels": ("-m lightsout packs new fresh", 3.5, 1.2),
    "levels build, nothing changed": ("-m lightsout levels build", 5.4, 0.7),
    "levels check, the first time": ("-m lightsout levels check", 12, 3),
    "levels check, again": ("-m lightsout levels check", 12, 3),
    "report, 20 levels": ("-m lightsout report levels/packs/shapes.json", 7.6, 2.5),
    "import and open the tuner": ("tuner.py", 4.7, 1.5),
}


def cpu_seconds(checkout, arguments, *, again=False):
    """In a new copy of the checkout's levels; of the second run there, if `again`."""
    line = [checkout / ".venv/bin/python", *arguments.split()]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # idle threads would count as work
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(checkout / "levels", Path(scratch, "levels"), copy_function=shutil.copyfile)
        Path(scratch, "tuner.py").write_text(TUNER)
        for _ in range(1 + again):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            subprocess.run(line, cwd=scratch, env=environment, check=True, capture_output=True)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(other=None):
    numpy = min(cpu_seconds(HERE, "-m numpy.version") for _ in range(3))
    for name, (arguments, then, wanted) in JOBS.items():
        again = name.endswith("again")
        ours = min(cpu_seconds(HERE, arguments, again=again) for _ in range(2))
        if other:
            theirs = min(cpu_seconds(Path(other).absolute(), arguments) for _ in range(2))
            baseline, limit = (
                f"1920353: {theirs:.2f} s, {theirs / ours:.1f}×",
                theirs * wanted / then,
            )
        else:
            baseline, limit = f"numpy's import: {numpy:.2f} s", numpy * wanted / NUMPY_SECONDS
        report(name, f"{ours:.2f} s", baseline=baseline, target=f"{limit:.2f} s", met=ours <= limit)


if __name__ == "__main__":
    main(*sys.argv[1:])
