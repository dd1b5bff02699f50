"""`lightsout levels`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lightsout.cli.console import console, print_warning, printable, refusing_bad_input
from lightsout.cli.diff import diff
from lightsout.cli.workspace import levels_to_change, levels_to_read
from lightsout.formats.pack_file import pack_ids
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
    afresh: Annotated[
        bool,
        typer.Option("--afresh", help="Choose every unpinned board anew, as after a calibration."),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Also overwrite built files that were changed by hand.")
    ] = False,
) -> None:
    """Build the levels whose source has changed, in curves.toml or in packs/ID.toml."""
    from lightsout.design.building.saving import build_folder
    from lightsout.design.words import counted

    folder, output = folder or levels_to_change(), console()
    with refusing_bad_input():
        config = _race_config(folder) if races else None
        with console(stderr=True).status("Building the levels"):
            files = build_folder(folder, afresh=afresh, force=force)
    for path, is_written in files.items():
        output.print(printable(f"{path}: {'written' if is_written else 'unchanged'}"))
    sets = sum(path.parent.name == "classic" for path in files)
    built = [f"{sets * LEVELS_PER_SET} levels"] * bool(sets)
    built += [counted(len(files) - sets, "pack")] * (len(files) > sets or not sets)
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
def check(
    folder: Folder = None,
    afresh: Annotated[
        bool,
        typer.Option("--afresh", help="Also choose every unpinned board anew, and compare."),
    ] = False,
) -> None:
    """Verify every level. Exits with 1 on a faulty level, and 2 on an unreadable file."""
    from lightsout.cli.proofs import unless_proved
    from lightsout.design.building.checks import check_levels, check_races
    from lightsout.design.building.source_files import holds_packs_alone
    from lightsout.design.words import counted

    folder, output, problems, sound = folder or levels_to_read(), console(), [], []
    mend = "lightsout levels build" + " --afresh" * afresh
    with refusing_bad_input():
        problems += check_levels(folder, afresh=afresh)
        if not holds_packs_alone(folder):
            sound.append(f"All {len(VARIANTS) * LEVELS_PER_SET} levels are sound.")
        if (folder / "packs").is_dir():
            sound.append(f"Every level of {counted(len(pack_ids(folder)), 'pack')} is sound.")
        if problems:
            problems.append(f"To bring these levels up to date, run: {mend}")
        if (folder / "races").is_dir():
            problems += unless_proved(check_races, folder, "races/*")
            sound.append("Every race has five boards with the right pars.")
        if (folder / "campaign").is_dir():
            problems += unless_proved(_check_campaign, folder, "campaign/*", "economy.toml")
            sound.append("Every campaign level's stored run earns 3 stars.")
    if problems:
        output.print(printable("\n".join(problems)))
        raise typer.Exit(FAULTY)
    output.print("\n".join(sound), style="green")


def _check_campaign(folder: Path) -> list[str]:
    from lightsout.design.campaign import check_campaign

    return check_campaign(folder)
