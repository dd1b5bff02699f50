"""What every command shares: its output, and how it ends on bad input or a full disk."""

import atexit
import codecs
import errno
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import typer
from rich.console import Console

from lightsout.errors import InputError, hearing_warnings

OUTPUT_LOST = 1
BAD_INPUT = 2

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NEW_OBJECTS = 100_000  # between collections


class Program(typer.Typer):
    """Commands that end without a traceback wherever their output goes.

    A closed pipe, as after `| head`, is typer's and rich's to handle: they end the command quietly.
    """

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        # Imports make a great many objects that last, and Python would search them for garbage
        # again and again, and once more as it exits. That is a quarter of a short command's time.
        gc.set_threshold(_NEW_OBJECTS)
        atexit.register(gc.freeze)
        codecs.register_error("spelt-out", _spelt_out)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="spelt-out")
        try:
            return super().__call__(*arguments, **options)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            with suppress(OSError):
                print_error(f"{error.filename or 'the output'} cannot be written: {error.strerror}")
            # Python would try the unwritten rest again as it exits, and complain.
            for descriptor in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            sys.exit(OUTPUT_LOST)


def _spelt_out(error: UnicodeError) -> tuple[str, int]:
    """What the output's encoding lacks becomes an escape, such as \\u521d, and × becomes x."""
    escapes, end = codecs.backslashreplace_errors(error)
    return str(escapes).replace(r"\xd7", "x"), end


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so that brackets in a user's text print as they are."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def printable(text: str) -> str:
    """A user's text without the control characters that would steer a terminal."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)


def say(text: str, style: str | None = None, *, stderr: bool = False) -> None:
    console(stderr=stderr).print(printable(text), style=style)


def print_warning(message: str) -> None:
    say(f"Warning: {message}", "yellow", stderr=True)


def print_error(message: str) -> None:
    say(f"Error: {message}", "red", stderr=True)


@contextmanager
def refusing_bad_input() -> Iterator[None]:
    """Print warnings about the input as they come, and end the command on an error in it."""
    try:
        with hearing_warnings(print_warning):
            yield
    except InputError as error:
        print_error(str(error))
        raise typer.Exit(BAD_INPUT) from None
