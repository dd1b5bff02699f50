"""`levels/players.toml`, the design source of the model's weights. Absent, the defaults hold."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomlkit

from lightsout.errors import InputError, located
from lightsout.formats.files import (
    KIB,
    check_format,
    converted,
    decode_toml,
    read_toml_text,
    write_atomically,
)
from lightsout.paths import levels_folder
from lightsout.play.sight import DEFAULT_WEIGHTS, FEATURES, Weights

FORMAT = 1
MAX_BYTES = 64 * KIB

_HEADER = """\
# The weights of the simulated players, which the tuner and the generator use. A weight that is
# left out has its default. Built boards stay until: lightsout levels build --afresh
"""


def weights_path(folder: Path | str | None = None) -> Path:
    return Path(folder or levels_folder()) / "players.toml"


def read_weights(folder: Path | str | None = None) -> Weights:
    """Read the player model's weights from a `levels` folder, or else give the defaults."""
    if not (path := weights_path(folder)).exists():
        return DEFAULT_WEIGHTS
    text = read_toml_text(path, MAX_BYTES)
    with located(path):
        return parse_weights(text)


def parse_weights(text: str) -> Weights:
    document = _lowered(decode_toml(text), "")
    check_format(document.get("format", FORMAT), FORMAT)
    given = _lowered(document.get("weights", {}), "weights")
    for table, known in ((document, ("format", "note", "weights")), (given, FEATURES)):
        if unknown := [key for key in table if key not in known]:
            raise InputError(f"{unknown[0][:40]} is not a known key; use one of {', '.join(known)}")
    weights = converted(given, Weights, "weights")
    if "format" not in document:  # or a file that was emptied would pass for the defaults
        raise InputError("format is missing; delete the file to use the default weights")
    return weights


def _lowered(value: object, place: str) -> dict[str, Any]:
    table = converted(value, dict[str, Any], place)
    lowered = {key.strip().lower(): entry for key, entry in table.items()}
    if len(lowered) < len(table):
        raise InputError(f"a key of {place or 'the file'} is given twice")
    return lowered


def write_weights(weights: Weights, folder: Path | str | None = None, note: str = "") -> Path:
    """Replace a folder's weights, atomically. `note` says where they came from."""
    write_atomically({(path := weights_path(folder)): weights_text(weights, note)})
    return path


def weights_text(weights: Weights, note: str = "") -> str:
    document = {"format": FORMAT, **({"note": note} if note else {}), "weights": asdict(weights)}
    return _HEADER + tomlkit.dumps(document)
