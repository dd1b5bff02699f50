"""The flags that several commands share: the rules, and how to read a user's file."""

from typing import Annotated, Any

import typer

from lightsout.formats.rules_schema import read_rules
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


def rule_fields(states: int, shape: str, wrap: bool, layout: str, lit_only: bool) -> dict[str, Any]:
    """For `read_rules`. A bad flag is refused now, as it is no fault of a file's first board."""
    own = {"states": states, "shape": shape, "wrap": wrap, "layout": layout, "lit_only": lit_only}
    read_rules({"size": 3, **own})
    return own
