"""`lightsout levels`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lightsout.cli.console import console, print_warning, printable, refusing_bad_input
from lightsout.cli.diff import diff
from lightsout.cli.workspace import levels_to_change, levels_to_read
from lightsout.formats.level_file import set_path
from lightsout.formats.pack_file import pack_ids, pack_path
from lightsout.packs import LEVELS_PER_SET, VARIANTS

if TYPE_CHECKING:
    from lightsout.puzzlegen.config import Config

FAULTY = 1

Folder = Annotated[
    Path | None,
    typer.Option(
        help="The folder that holds curves.toml, classic/ and packs/. "
        "The default is this workspace's levels, else the shipped ones."
    ),
]

app = typer.Typer(
    help="Build the levels from their design source, and verify them.", no_args_is_help=True
)
app.command()(diff)


@app.command()
def build(
    folder: Folder = None,
    races: Annotated[
        bool,
        typer.Option("--races", help="Also the races, from races/puzzlegen.cfg. Takes minutes."),
    ] = False,
) -> None:
    """Build the classic levels from curves.toml, and each pack from its packs/ID.toml."""
    from lightsout.design.building.pack_source_file import source_ids
    from lightsout.design.building.saving import rebuild
    from lightsout.design.building.sources import holds_packs_alone
    from lightsout.design.words import counted

    folder, output = folder or levels_to_change(), console()
    with refusing_bad_input():
        config = _race_config(folder) if races else None
        with console(stderr=True).status("Building the levels"):
            changed = rebuild(folder)
    sets = [] if holds_packs_alone(folder) else [set_path(folder, v) for v in VARIANTS]
    packs = [pack_path(folder, name) for name in source_ids(folder)]
    for path in sets + packs:
        output.print(printable(f"{path}: {'written' if path in changed else 'unchanged'}"))
    built = [f"{len(sets) * LEVELS_PER_SET} levels"] * bool(sets)
    built += [counted(len(packs), "pack")] * bool(packs or not sets)
    output.print(f"Built {' and '.join(built)}.", style="green")
    if config:
        from lightsout.cli.puzzlegen import generate

        with refusing_bad_input():
            generate(config.seeded(), verbose=False, replace=True)
    elif (folder / "races").is_dir():
        output.print("The races are as they were. To build them too, add --races.")


def _race_config(folder: Path) -> "Config":
    from lightsout.puzzlegen.config import DEFAULT_PATH, read_config

    config = read_config(folder / "races" / DEFAULT_PATH, "lights", print_warning)
    return replace(config, output_dir=folder / "races")


@app.command()
def check(folder: Folder = None) -> None:
    """Verify every level. Exits with 1 on a faulty level, and 2 on an unreadable file."""
    from lightsout.design.building.folder_checks import check_classic, check_packs, check_races
    from lightsout.design.building.sources import holds_packs_alone
    from lightsout.design.campaign import check_campaign
    from lightsout.design.words import counted

    folder, output, problems, sound = folder or levels_to_read(), console(), [], []
    with refusing_bad_input():
        if not holds_packs_alone(folder):
            problems += check_classic(folder)
            sound.append(f"All {len(VARIANTS) * LEVELS_PER_SET} levels are sound.")
        if (folder / "packs").is_dir():
            problems += check_packs(folder)
            sound.append(f"Every level of {counted(len(pack_ids(folder)), 'pack')} is sound.")
        if problems:
            problems.append("To build these levels afresh, run: lightsout levels build")
        if (folder / "races").is_dir():
            problems += check_races(folder)
            sound.append("Every race has five boards with the right pars.")
        if (folder / "campaign").is_dir():
            problems += check_campaign(folder)
            sound.append("Every campaign level's stored run earns 3 stars.")
    if problems:
        output.print(printable("\n".join(problems)))
        raise typer.Exit(FAULTY)
    output.print("\n".join(sound), style="green")
