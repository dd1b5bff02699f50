"""`levels/players.toml`, the design source of the model's weights. Absent, the defaults hold."""

from dataclasses import asdict
from pathlib import Path

import tomlkit

from lightsout.errors import InputError, located
from lightsout.formats.files import KIB, converted, decode_toml, read_toml_text, write_atomically
from lightsout.formats.toml_tables import known_table, patch, plain_table, top_table
from lightsout.paths import levels_folder
from lightsout.play.sight import DEFAULT_WEIGHTS, FEATURES, Weights

WEIGHTS_FILE = "players.toml"
FORMAT = 1
MAX_BYTES = 64 * KIB

_NEW_FILE = f"""\
# The weights of the simulated players, which the tuner and the generator use. A weight that is
# left out has its default. Built boards stay until: lightsout levels build --afresh
format = {FORMAT}
"""


def read_weights(folder: Path | str | None = None) -> Weights:
    """Read the player model's weights from a `levels` folder, or else give the defaults."""
    if not (path := Path(folder or levels_folder()) / WEIGHTS_FILE).exists():
        return DEFAULT_WEIGHTS
    text = read_toml_text(path, MAX_BYTES)
    with located(path):
        return parse_weights(text)[0]


def parse_weights(text: str) -> tuple[Weights, str]:
    """The weights, and the note that says where they came from."""
    if "format" not in plain_table(decode_toml(text)):
        raise InputError("format is missing; delete the file to use the default weights")
    top = top_table(text, FORMAT, [], ["note", "weights"])
    given = known_table(top.get("weights", {}), "weights", [], FEATURES)
    return converted(given, Weights, "weights"), str(top.get("note", ""))


def write_weights(weights: Weights, folder: Path | str | None = None, note: str = "") -> Path:
    """Replace a folder's weights, atomically. `note` says where they came from."""
    path = Path(folder or levels_folder()) / WEIGHTS_FILE
    write_atomically({path: weights_text("", weights, note)})
    return path


def weights_text(text: str, weights: Weights, note: str) -> str:
    """The file's `text` with only those lines changed that must be. A new file's is empty."""
    before = _table(*parse_weights(text)) if text else {}
    return tomlkit.dumps(patch(tomlkit.parse(text or _NEW_FILE), before, _table(weights, note)))


def _table(weights: Weights, note: str) -> dict[str, object]:
    return {"note": note or None, "weights": asdict(weights)}
