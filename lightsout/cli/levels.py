"""`lightsout levels`."""

from pathlib import Path
from typing import Annotated

import typer

from lightsout.console import console, printable, refusing_bad_input
from lightsout.errors import located
from lightsout.formats.level_file import read_classic, set_path
from lightsout.levels import LEVELS_PER_SET, VARIANTS
from lightsout.paths import levels_folder

FAULTY = 1

Folder = Annotated[
    Path | None,
    typer.Option(
        help="The folder that holds curves.toml and classic/. "
        "The default is this workspace's levels, else the shipped ones."
    ),
]

app = typer.Typer(
    help="Build the levels from their design source, and verify them.", no_args_is_help=True
)


@app.command()
def build(folder: Folder = None) -> None:
    """Build the classic levels from curves.toml."""
    from lightsout.design.building.saving import rebuild

    folder, output = folder or levels_folder(), console()
    with refusing_bad_input(), console(stderr=True).status("Building the levels"):
        changed = rebuild(folder)
    for variant in VARIANTS:
        path = set_path(folder, variant)
        output.print(f"{path}: {'written' if path in changed else 'unchanged'}")
    output.print(f"Built {len(VARIANTS) * LEVELS_PER_SET} levels.", style="green")


@app.command()
def check(folder: Folder = None) -> None:
    """Verify every level. Exits with 1 on a faulty level, and 2 on an unreadable file."""
    from lightsout.design.building.checks import faults
    from lightsout.design.building.curves_file import curves_path, read_curves
    from lightsout.design.building.generator import build_set
    from lightsout.design.campaign import check_campaign

    folder, output, problems = folder or levels_folder(), console(), []
    with refusing_bad_input():
        curves, sets = read_curves(folder), read_classic(folder)
        for variant, level_set in sets.items():
            with located(curves_path(folder)):
                fresh = build_set(curves, variant)
            found = list(faults(level_set, curves)) or [
                f"level {level.number}: it is not the board that curves.toml builds"
                for level, wanted in zip(level_set.levels, fresh.levels, strict=True)
                if level != wanted
            ]
            problems += [f"{set_path(folder, variant)}: {fault}" for fault in found]
        if problems:
            problems.append("To build the classic levels afresh, run: lightsout levels build")
        campaign_is_there = (folder / "campaign").is_dir()
        problems += check_campaign(folder) if campaign_is_there else []
    if problems:
        output.print(printable("\n".join(problems)))
        raise typer.Exit(FAULTY)
    output.print(f"All {len(sets) * LEVELS_PER_SET} levels are sound.", style="green")
    if campaign_is_there:
        output.print("Every campaign level's stored run earns 3 stars.", style="green")
