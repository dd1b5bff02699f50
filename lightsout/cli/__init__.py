"""The `lightsout` command. Each command imports what is slow only when it runs."""

import sys

from lightsout.cli import export, lab, levels, packs, play, report, solve
from lightsout.cli.console import Program

# jsonschema does without this optional checker, whose import would be half of Jupyter's start.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

app = Program(
    help="Play Lights Out, solve boards, and design levels.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(play.play)
app.command()(export.export)
app.command()(lab.lab)
app.command()(solve.solve)
app.command()(report.report)
app.add_typer(levels.app, name="levels")
app.add_typer(packs.app, name="packs")
