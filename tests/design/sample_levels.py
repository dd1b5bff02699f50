"""A `levels` folder that stays the same when the game's levels are retuned."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from lightsout.design.building.saving import build_folder
from lightsout.design.building.source_files import parse_curves
from lightsout.play.sight import Weights

TEXT = Path(__file__).with_name("sample_curves.toml").read_text("utf-8")
CURVES = parse_curves(TEXT)
# A player who chose no board: no looking ahead, no eye for symmetry, and other tastes.
STRANGER = Weights(gain=0.6, whole=2.5, lit=1, near=0.8, undo=-2, mirror=0, opens=0)


@cache
def _built_sets():
    with TemporaryDirectory() as scratch:
        Path(scratch, "curves.toml").write_text(TEXT, "utf-8")
        return {path.name: path.read_bytes() for path in build_folder(Path(scratch))}


def sample_folder(parent):
    folder = parent / "levels"
    (folder / "classic").mkdir(parents=True)
    (folder / "curves.toml").write_text(TEXT, "utf-8")
    for name, content in _built_sets().items():
        (folder / "classic" / name).write_bytes(content)
    return folder


def by_hand(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
