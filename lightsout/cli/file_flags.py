"""The flags that say how to read a user's file, in every command that reads one."""

from typing import Annotated

import typer

Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The file's encoding, such as cp1251.")
]
IgnoreColumn = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A CSV column or JSON key to pass over. May be repeated."),
]
