"""The `lightsout` command. A command is imported only when it is asked for."""

import sys
from typing import Any

import typer
from typer.core import TyperGroup

from lightsout.cli.console import Program

# jsonschema does without this optional checker, whose import would be half of Jupyter's start.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

_COMMANDS = ("play", "export", "lab", "solve", "report", "levels", "packs")


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            # A mistyped name needs them all, to be told which was meant.
            for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
                self.commands.update(typer.main.get_group(_holding(name)).commands)
        return self.commands.get(cmd_name)


def _holding(name: str) -> typer.Typer:
    holder = typer.Typer(add_completion=False)
    match name:
        case "play":
            from lightsout.cli.play import play

            holder.command()(play)
        case "export":
            from lightsout.cli.export import export

            holder.command()(export)
        case "lab":
            from lightsout.cli.lab import lab

            holder.command()(lab)
        case "solve":
            from lightsout.cli.solve import solve

            holder.command()(solve)
        case "report":
            from lightsout.cli.report import report

            holder.command()(report)
        case "levels":
            from lightsout.cli import levels

            holder.add_typer(levels.app, name=name)
        case _:
            from lightsout.cli import packs

            holder.add_typer(packs.app, name=name)
    return holder


app = Program(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _lightsout() -> None:
    """Play Lights Out, solve boards, and design levels."""
