"""The `lightsout` command. A command is imported only when it is asked for."""

import sys
from typing import Any

import typer
from typer.core import TyperGroup

from lightsout.cli.console import Program, refusing_bad_input

# jsonschema does without this optional checker, whose import would be half of Jupyter's start.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

_COMMANDS = ("play", "export", "lab", "solve", "report", "levels", "packs")


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        with refusing_bad_input():
            return super().invoke(ctx)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            # A mistyped name needs them all, to be told which was meant.
            for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
                self.commands.update(_loaded(name).commands)
        return self.commands.get(cmd_name)


def _loaded(name: str) -> TyperGroup:
    """A group that holds just this command."""
    command: Any
    match name:
        case "play":
            from lightsout.cli.play import play as command
        case "export":
            from lightsout.cli.export import export as command
        case "lab":
            from lightsout.cli.lab import lab as command
        case "solve":
            from lightsout.cli.solve import solve as command
        case "report":
            from lightsout.cli.report import report as command
        case "levels":
            from lightsout.cli.levels import app as command
        case _:
            from lightsout.cli.packs import app as command
    holder = typer.Typer(add_completion=False)
    if isinstance(command, typer.Typer):
        holder.add_typer(command, name=name)
    else:
        holder.command()(command)
    return typer.main.get_group(holder)


app = Program(
    cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


@app.callback()
def _lightsout() -> None:
    """Play Lights Out, solve boards, and design levels."""
