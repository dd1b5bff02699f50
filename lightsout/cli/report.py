"""`lightsout report`."""

from pathlib import Path
from typing import Annotated

import typer

from lightsout.console import console, printable, refusing_bad_input
from lightsout.errors import InputError
from lightsout.formats.files import write_atomically


def report(
    source: Annotated[
        Path | None,
        typer.Argument(
            help="A CSV with a board column, a text file of boards, a built set or pack, or a "
            "levels or packs folder. Without it, the classic levels.",
            show_default=False,
        ),
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")] = Path(
        "audit.html"
    ),
    states: Annotated[int, typer.Option(help="States of a light, unless the file says.")] = 2,
    jump: Annotated[int, typer.Option(min=1, help="Clicks that make a spike or a dip.")] = 3,
) -> None:
    """Audit a pack of levels, and write the findings to one self-contained HTML file."""
    from lightsout.design.analysis.audit import audit, verdict

    output_console = console()
    with refusing_bad_input():
        if source and output.resolve() == source.resolve():
            raise InputError(
                f"{output}: the report would replace its source; give another --output"
            )
        # Bad input is refused here, before a kernel starts.
        summary = verdict(audit(source, states, jump=jump))
        with console(stderr=True).status("Running the audit notebook"):
            from lightsout.design.analysis.report import report_html

            write_atomically({output: report_html(source, states, jump)})
    output_console.print(f"{summary}\nThe report is in {printable(str(output))}")
