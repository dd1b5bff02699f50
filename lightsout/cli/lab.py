"""`lightsout lab`."""

from pathlib import Path
from typing import Annotated

import typer

from lightsout.cli.console import say
from lightsout.cli.workspace import fill_workspace
from lightsout.paths import DEFAULT_WORKSPACE, find_workspace, in_checkout, project_folder


def lab(
    folder: Annotated[
        Path | None,
        typer.Option(
            help="Work on copies of the notebooks and levels in this folder. The default is the "
            f"workspace that you are in, else the checkout, else ./{DEFAULT_WORKSPACE}."
        ),
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Port to try first.")] = 8888,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """Open the designers' workbench in JupyterLab."""
    shipped = project_folder("notebooks").parent
    default = find_workspace() or (shipped if in_checkout() else DEFAULT_WORKSPACE)
    root = (folder or default).resolve()
    fill_workspace(root)
    elsewhere = "" if root in (find_workspace(), shipped) else "; run other commands in that folder"
    say(f"Your notebooks and levels are in {root}{elsewhere}")

    from jupyterlab.labapp import LabApp

    from lightsout.cli.lab_files import TidyNotebooks

    LabApp.serverapp_config = LabApp.serverapp_config | {"contents_manager_class": TidyNotebooks}
    # In this process, since Windows has no real `exec`, and its stand-in splits paths at spaces.
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={root}",
            f"--port={port}",
            "--LabApp.default_url=/lab/tree/notebooks/00-start.ipynb",
            f"--LabApp.app_settings_dir={project_folder('notebooks') / '.lab'}",
            "--allow-root",
            *([] if browser else ["--no-browser"]),
        ]
    )
