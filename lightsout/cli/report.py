"""`lightsout report`."""

from pathlib import Path
from typing import Annotated

import typer

from lightsout.cli import shared_flags
from lightsout.cli.console import console, say
from lightsout.cli.workspace import levels_to_read
from lightsout.errors import InputError
from lightsout.formats.files import check_writable, write_atomically

_PAGE = Path("audit.html")


def report(
    source: Annotated[
        Path | None,
        typer.Argument(
            help="A CSV with a board column, a text file of boards, a built set or pack, or a "
            "levels or packs folder. Without it, the classic levels.",
            show_default=False,
        ),
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")] = _PAGE,
    states: Annotated[int, typer.Option(help="States of a light, unless the file says.")] = 2,
    jump: Annotated[int, typer.Option(min=1, help="Clicks that make a spike or a dip.")] = 3,
    encoding: shared_flags.Encoding = None,
    ignore_column: shared_flags.IgnoreColumn = None,
) -> None:
    """Audit a pack of levels, and write the findings to one self-contained HTML file."""
    from lightsout.design.analysis.report import audit_report

    if source is None:
        levels_to_read()
    if source and output.resolve() == source.resolve():
        raise InputError(f"{output}: the report would replace its source; give another --output")
    ignored = ignore_column or []
    settings = {"states": states, "jump": jump, "encoding": encoding, "ignore_columns": ignored}
    with console(stderr=True).status("Running the audit notebook"):
        page, verdict = audit_report(source, settings)
    check_writable(output.parent)
    write_atomically({output: page})
    say(f"{verdict}\nThe report is in {output}")
