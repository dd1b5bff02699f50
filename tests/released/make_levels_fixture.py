"""Makes `fixtures/levels-1920353.zip`. Run it with the code of that commit, and never again."""

import shutil
import tempfile
from pathlib import Path

from lightsout import Rules, Variant
from lightsout.design import Tuning
from lightsout.paths import levels_folder

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "levels")
        unwanted = shutil.ignore_patterns("races", "campaign", "packs", "economy.toml")
        shutil.copytree(levels_folder(), folder, ignore=unwanted, copy_function=shutil.copyfile)
        tuning = Tuning(folder)
        tuning.change(tuning.draft.with_tier(Variant(4, 2), "medium", seed=3))
        tuning.swap("4x4-2", 13, 17)
        for number in (7, 14, 25):
            tuning.mark_breather("4x4-2", number)
        tuning.new_pack("own", Rules(5, 4, wrap=True), 10)
        tuning.move("own", 2, 5)
        tuning.insert("own", 7)
        tuning.delete("own", 9)
        tuning.mark_breather("own", 9)
        tuning.save()
        shutil.make_archive(
            str(Path(__file__).with_name("fixtures") / "levels-1920353"), "zip", folder
        )
