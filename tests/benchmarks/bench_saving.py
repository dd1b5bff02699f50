"""A save of one retuned pack, and a build with nothing to do, in a small and a large folder."""

import itertools
import shutil
import tempfile
from pathlib import Path

from lightsout import Rules
from lightsout.design import Tuning, new_pack
from lightsout.design.building.saving import build_folder
from lightsout.paths import project_folder
from tests.benchmarks.timing import best_seconds, report

SHIPPED_PACKS = len([*project_folder("levels").glob("packs/*.toml")])


def seconds(scratch, packs):
    folder = shutil.copytree(project_folder("levels"), Path(scratch, str(packs)))
    for number in range(packs - SHIPPED_PACKS):
        new_pack(f"extra-{number}", Rules(4 + number % 3, 5, wrap=bool(number % 2)), folder=folder)
    tuning, seeds = Tuning(folder), itertools.count(2)
    tuning.preview()  # as the tuner does when it opens

    def save():
        tuning.retune("extra-0", seed=next(seeds))
        tuning.save()

    return best_seconds(save), best_seconds(lambda: build_folder(folder), 3)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        (few, few_built), (many, many_built) = seconds(scratch, 12), seconds(scratch, 59)
    report(
        "Retune and save one of 59 packs",
        f"{many:.2f} s",
        baseline=f"{few:.2f} s with 12 packs",
        target="at most twice",
        met=many <= 2 * few,
    )
    report(
        "Build 59 packs, none changed", f"{many_built:.2f} s", baseline=f"{few_built:.2f} s with 12"
    )


if __name__ == "__main__":
    main()
