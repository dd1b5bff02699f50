"""`lightsout packs`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from lightsout.cli import file_flags, rule_flags
from lightsout.cli.console import console, printable, refusing_bad_input
from lightsout.cli.levels import Folder
from lightsout.cli.workspace import levels_to_change
from lightsout.errors import located
from lightsout.formats.boards import BoardOptions, read_boards
from lightsout.formats.pack_file import pack_path
from lightsout.formats.rules_schema import parse_size, read_rules
from lightsout.notation import parse_rows
from lightsout.rules import Rules

app = typer.Typer(help="Make packs of levels under any rules.", no_args_is_help=True)


@app.command()
def new(
    pack_id: Annotated[
        str, typer.Argument(metavar="ID", help="Small letters, digits, - and _, such as hearts.")
    ],
    *,
    size: Annotated[
        str, typer.Option(metavar="WxH", help="Such as 7 or 7x5, up to 10. The default is 5.")
    ] = "",
    states: rule_flags.States = 2,
    shape: rule_flags.Shape = "plus",
    wrap: rule_flags.Wrap = False,
    outline: Annotated[
        str, typer.Option(metavar="BOARD", help="The cells, with _ for a hole: '_#_/###/_#_'.")
    ] = "",
    goal: rule_flags.Goal = "",
    levels: Annotated[
        int | None, typer.Option(help="How many levels. The default is 20, or all of --from.")
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Take the boards of a CSV, text or JSON file."),
    ] = None,
    encoding: file_flags.Encoding = None,
    ignore_column: file_flags.IgnoreColumn = None,
    title: Annotated[str, typer.Option(help="The name that players see.")] = "",
    folder: Folder = None,
) -> None:
    """Write packs/ID.toml with a curve that suits the rules, and build packs/ID.json."""
    from lightsout.design.building.new_packs import new_pack
    from lightsout.design.building.source_files import source_name
    from lightsout.design.words import counted, rules_text

    folder, shape = folder or levels_to_change(), shape.strip().lower()
    with refusing_bad_input(), console(stderr=True).status("Building the pack"):
        Rules(3, 3, states, shape)  # a bad flag is no fault of the file's first board
        sides, rules = parse_size(size) if size else _drawn_size(outline, goal), None
        if outline or not source:
            width, height = sides or (3 if shape == "merlin" else 5,) * 2
            grid = {"width": width, "height": height, "outline": outline, "goal": goal}
            rules = read_rules({**grid, "states": states, "shape": shape, "wrap": wrap})
        ignored = tuple(ignore_column or ())
        options = BoardOptions(shape, wrap, "" if rules else goal, sides, ignore_columns=ignored)
        entries = read_boards(source, states, options, encoding) if source else []
        boards = [replace(entry, place=f"{source}: {entry.place}") for entry in entries] or None
        pack = new_pack(pack_id, rules, levels, boards=boards, title=title, folder=folder)
    pars = [level.optimal for level in pack.levels]
    console().print(
        printable(
            f"{pack.title}: {counted(len(pars), 'level')} of par {min(pars)} to {max(pars)}; "
            f"{rules_text(pack.rules)}\n"
            f"{folder / source_name(pack_id)}: written\n{pack_path(folder, pack_id)}: written\n"
            f"To try it, run lightsout play and open Packs, or add ?pack={pack_id} to its address."
        )
    )


def _drawn_size(outline: str, goal: str) -> tuple[int, int] | None:
    """The size of the outline or else of the goal, where one is drawn."""
    drawing = outline or ("" if goal.strip().lower() in ("on", "off") else goal)
    if not drawing:
        return None
    with located("the outline" if outline else "the goal"):
        rows = parse_rows(drawing, None)
    return len(rows[0]), len(rows)
