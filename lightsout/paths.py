"""Where the project's own folders are."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def in_checkout() -> bool:
    return not (_PACKAGE / "_assets").is_dir()


def project_folder(name: Literal["levels", "notebooks", "sdk", "voila"]) -> Path:
    """Beside the package in a checkout, inside it in an installed wheel."""
    return (_PACKAGE.parent if in_checkout() else _PACKAGE / "_assets") / name


def levels_folder() -> Path:
    """The levels of the workspace that we are in (see `lightsout lab`), else the shipped ones."""
    here = Path.cwd()
    candidates = (here / "levels", here.parent / "levels")
    return next((c for c in candidates if (c / "curves.toml").is_file()), project_folder("levels"))
