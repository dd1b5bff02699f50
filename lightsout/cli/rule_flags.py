"""The flags that give the rules, in every command that takes them."""

from typing import Annotated

import typer

from lightsout.rules import SHAPE_NAMES

States = Annotated[int, typer.Option(help="States of a light: 2 to 9.")]
Shape = Annotated[
    str, typer.Option(metavar="NAME", help=f"What a press changes: {', '.join(SHAPE_NAMES)}.")
]
Wrap = Annotated[bool, typer.Option("--wrap", help="Join opposite edges.")]
Layout = Annotated[str, typer.Option(metavar="NAME", help="square, hex, triangles or cube.")]
LitOnly = Annotated[bool, typer.Option("--lit-only", help="Only a lit light can be pressed.")]
Goal = Annotated[str, typer.Option(metavar="on|BOARD", help="What wins, if not the dark board.")]
