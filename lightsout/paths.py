"""Where the project's own folders are, and the designer's workspace."""

from os.path import isfile
from pathlib import Path
from typing import Literal

DEFAULT_WORKSPACE = Path("lightsout-workbench")

_PACKAGE = Path(__file__).resolve().parent


def in_checkout() -> bool:
    return not (_PACKAGE / "_assets").is_dir()


def is_installed(path: Path) -> bool:
    """Whether `path` is inside the installed package, where an upgrade would wipe out any work."""
    return not in_checkout() and path.resolve().is_relative_to(_PACKAGE)


def project_folder(name: Literal["levels", "notebooks", "sdk", "voila"]) -> Path:
    """Beside the package in a checkout, inside it in an installed wheel."""
    return (_PACKAGE.parent if in_checkout() else _PACKAGE / "_assets") / name


def find_workspace(start: Path | None = None) -> Path | None:
    """This folder, the workspace that `lightsout lab` made in it, or the nearest one above."""
    here = start.resolve() if start else Path.cwd()
    for folder in (here, here / DEFAULT_WORKSPACE, *here.parents):
        # Path.is_file would raise in a folder that this user may not look into.
        if isfile(folder / "levels" / "curves.toml") and not is_installed(folder):  # noqa: PTH113
            return folder
    return None


def levels_folder(beside: Path | None = None) -> Path:
    """The levels of the workspace that holds `beside`, else of this one, else the shipped ones."""
    workspace = find_workspace(beside) or find_workspace()
    return workspace / "levels" if workspace else project_folder("levels")
