"""The flags that several commands share: the rules, and how to read a user's file."""

from typing import Annotated

import typer

from lightsout.rules import SHAPE_NAMES

States = Annotated[int, typer.Option(help="States of a light: 2 to 9.")]
ShapeName = Annotated[
    str, typer.Option(metavar="NAME", help=f"What a press changes: {', '.join(SHAPE_NAMES)}.")
]
Wrap = Annotated[bool, typer.Option("--wrap", help="Join opposite edges.")]
LayoutName = Annotated[str, typer.Option(metavar="NAME", help="square, hex, triangles or cube.")]
LitOnly = Annotated[bool, typer.Option("--lit-only", help="Only a lit light can be pressed.")]
GoalText = Annotated[
    str, typer.Option(metavar="on|BOARD", help="What wins, if not the dark board.")
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The file's encoding, such as cp1251.")
]
IgnoreColumn = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A CSV column or JSON key to pass over. May be repeated."),
]
