"""`lightsout lab`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from lightsout.console import console, refusing_bad_input
from lightsout.errors import InputError
from lightsout.formats.files import write_atomically
from lightsout.paths import in_checkout, project_folder

DEFAULT_WORKSPACE = Path("lightsout-workbench")


def lab(
    folder: Annotated[
        Path | None,
        typer.Option(
            help="Work on copies of the notebooks and levels in this folder. "
            f"Outside a checkout the default is ./{DEFAULT_WORKSPACE}."
        ),
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Port to try first.")] = 8888,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """Open the designers' workbench in JupyterLab."""
    if folder is None and in_checkout():
        root = project_folder("notebooks").parent
    else:
        here = Path.cwd()
        root = folder or (here if (here / "levels/curves.toml").is_file() else DEFAULT_WORKSPACE)
        with refusing_bad_input():
            fill_workspace(root)
        console().print(f"Your notebooks and levels are in {root.resolve()}")
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--ServerApp.root_dir={root.resolve()}",
        f"--port={port}",
        "--LabApp.default_url=/lab/tree/notebooks/00-start.ipynb",
        f"--LabApp.app_settings_dir={project_folder('notebooks') / '.lab'}",
        "--allow-root",
        *([] if browser else ["--no-browser"]),
    ]
    os.execv(sys.executable, command)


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
