"""What every command shares: its output, and how it ends on bad input."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer
from rich.console import Console

from lightsout.errors import InputError

BAD_INPUT = 2


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so that brackets in a user's text print as they are."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def printable(text: str) -> str:
    """A user's text without the control characters that would steer a terminal."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)


@contextmanager
def refusing_bad_input() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        console(stderr=True).print(f"Error: {printable(str(error))}", style="red")
        raise typer.Exit(BAD_INPUT) from None
