"""`lightsout packs`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from lightsout.board import parse_rows
from lightsout.cli import shared_flags
from lightsout.cli.console import console, say
from lightsout.cli.levels import Folder
from lightsout.cli.workspace import levels_to_change
from lightsout.errors import located
from lightsout.formats.boards import BoardOptions, read_boards
from lightsout.formats.pack_file import pack_path
from lightsout.formats.rules_schema import parse_size, read_rules

app = typer.Typer(help="Make packs of levels under any rules.", no_args_is_help=True)


@app.command()
def new(
    pack_id: Annotated[
        str, typer.Argument(metavar="ID", help="Small letters, digits, - and _, such as hearts.")
    ],
    *,
    size: Annotated[
        str,
        typer.Option(
            metavar="WxH",
            help="Such as 7 or 7x5, up to 10; the default is 5, or for hex and the cube 3.",
        ),
    ] = "",
    states: shared_flags.States = 2,
    shape: shared_flags.ShapeName = "plus",
    wrap: shared_flags.Wrap = False,
    outline: Annotated[
        str, typer.Option(metavar="BOARD", help="The cells, with _ for a hole: '_#_/###/_#_'.")
    ] = "",
    goal: shared_flags.GoalText = "",
    layout: shared_flags.LayoutName = "square",
    lit_only: shared_flags.LitOnly = False,
    levels: Annotated[
        int | None, typer.Option(help="How many levels. The default is 20, or all of --from.")
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Take the boards of a CSV, text or JSON file."),
    ] = None,
    encoding: shared_flags.Encoding = None,
    ignore_column: shared_flags.IgnoreColumn = None,
    title: Annotated[str, typer.Option(help="The name that players see.")] = "",
    folder: Folder = None,
) -> None:
    """Write packs/ID.toml with a curve that suits the rules, and build packs/ID.json."""
    from lightsout.design.building.source_files import source_name
    from lightsout.design.building.tuning import new_pack
    from lightsout.design.words import counted, rules_text

    folder, shape = folder or levels_to_change(), shape.strip().lower()
    layout = layout.strip().lower()
    drawn = outline or ("" if goal.strip().lower() in ("on", "off") else goal)
    with console(stderr=True).status("Building the pack"):
        flags = shared_flags.rule_fields(states, shape, wrap, layout, lit_only)
        sides, rules = parse_size(size) if size else None, None
        if outline or not source:
            # A drawn goal gives the size as an outline does.
            shown = outline or ("" if size else drawn)
            usual = 3 if shape == "merlin" or layout in ("hex", "cube") else 5
            fields = {"size": size or (None if shown else usual), "outline": shown, "goal": goal}
            rules = read_rules(flags | fields)
        if drawn and not sides and layout == "square":
            with located("the outline" if outline else "the goal"):
                sides = len((rows := parse_rows(drawn, None))[0]), len(rows)
        own_goal, ignored = "" if rules else goal, tuple(ignore_column or ())
        options = BoardOptions(shape, wrap, own_goal, sides, "", ignored, layout, lit_only)
        entries = read_boards(source, states, options, encoding) if source else []
        boards = [replace(entry, place=f"{source}: {entry.place}") for entry in entries] or None
        pack = new_pack(pack_id, rules, levels, boards=boards, title=title, folder=folder)
    pars = [level.optimal for level in pack.levels]
    say(
        f"{pack.title}: {counted(len(pars), 'level')} of par {min(pars)} to {max(pars)}; "
        f"{rules_text(pack.rules)}\n"
        f"{folder / source_name(pack_id)}: written\n{pack_path(folder, pack_id)}: written\n"
        f"To try it, run lightsout play and open Packs, or add ?pack={pack_id} to its address."
    )
