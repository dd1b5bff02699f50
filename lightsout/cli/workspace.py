"""How every command finds its levels, and says where they are."""

from pathlib import Path

from lightsout.cli.console import say
from lightsout.errors import InputError
from lightsout.formats.files import write_atomically
from lightsout.paths import DEFAULT_WORKSPACE, is_installed, levels_folder, project_folder


def levels_to_read() -> Path:
    folder = levels_folder()
    say(f"Using the {'installed ' if is_installed(folder) else ''}levels in {folder}", stderr=True)
    return folder


def levels_to_change() -> Path:
    """Where only the installed levels are at hand, a new workspace gets a copy of them."""
    if is_installed(levels_folder()):
        fill_workspace(DEFAULT_WORKSPACE)
        say(f"Made the workspace {DEFAULT_WORKSPACE.resolve()}", stderr=True)
    return levels_to_read()


def fill_workspace(root: Path) -> None:
    """Copy in the notebooks and levels that are missing; never replace a designer's work."""
    try:
        for source in (project_folder("notebooks"), project_folder("levels")):
            for file in source.rglob("*"):
                copy = root / source.name / file.relative_to(source)
                if file.is_file() and not copy.exists():
                    write_atomically({copy: file.read_bytes()})
    except OSError as error:
        raise InputError(f"{root}: cannot be filled: {error.strerror}") from None
