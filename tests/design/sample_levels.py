"""A `levels` folder that stays the same when the game's levels are retuned."""

from pathlib import Path

from lightsout.design.building.curves_file import parse_curves
from lightsout.design.building.saving import rebuild
from lightsout.play.sight import Weights

TEXT = Path(__file__).with_name("sample_curves.toml").read_text("utf-8")
CURVES = parse_curves(TEXT)
# A player who chose no board: no looking ahead, no eye for symmetry, and other tastes.
STRANGER = Weights(gain=0.6, whole=2.5, lit=1, near=0.8, undo=-2, mirror=0, opens=0)


def sample_folder(parent):
    folder = parent / "levels"
    folder.mkdir()
    (folder / "curves.toml").write_text(TEXT, "utf-8")
    rebuild(folder)
    return folder
