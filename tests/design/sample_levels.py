"""A `levels` folder that stays the same when the game's levels are retuned."""

from pathlib import Path

from lightsout.design.building.curves_file import parse_curves
from lightsout.design.building.saving import rebuild

TEXT = Path(__file__).with_name("sample_curves.toml").read_text("utf-8")
CURVES = parse_curves(TEXT)


def sample_folder(parent):
    folder = parent / "levels"
    folder.mkdir()
    (folder / "curves.toml").write_text(TEXT, "utf-8")
    rebuild(folder)
    return folder
