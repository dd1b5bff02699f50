"""A `levels` folder that stays the same when the game's levels are retuned."""

import shutil
from pathlib import Path

from lightsout.design.building.source_files import parse_curves
from lightsout.play.sight import Weights

_FOLDER = Path(__file__).with_name("sample_folder")  # `lightsout levels build` made its classic/
TEXT = (_FOLDER / "curves.toml").read_text("utf-8")
CURVES = parse_curves(TEXT)
# A player who chose no board: no looking ahead, no eye for symmetry, and other tastes.
STRANGER = Weights(gain=0.6, whole=2.5, lit=1, near=0.8, undo=-2, mirror=0, opens=0)


def sample_folder(parent):
    return shutil.copytree(_FOLDER, parent / "levels", ignore=shutil.ignore_patterns(".lock"))


def by_hand(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
