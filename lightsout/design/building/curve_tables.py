"""A curve as a table of a design source."""

from typing import Any

from lightsout.design.building.curve import OPTIONS, Curve
from lightsout.design.building.keys import known_table, put
from lightsout.design.building.measures import SCALES
from lightsout.errors import InputError


def stated_curve(value: object, place: str) -> dict[str, Any]:
    """A file's table of a curve's settings, which names exactly one measure."""
    given = known_table(value, place, ["clicks"], [*SCALES, *OPTIONS])
    if not (aimed := [name for name in SCALES if name in given]):
        raise InputError(f"{place}.effort is missing; give that, surprisal or win_rate")
    if len(aimed) > 1:
        raise InputError(f"{place}: a curve aims at {aimed[0]} or at {aimed[1]}; delete one")
    return given


def put_curve(document: Any, table: Any, old: Curve, new: Curve, newest_format: int) -> None:
    """Change a tomlkit table in the ways in which `new` differs from `old`."""
    changes = new.changes_from(old)
    for name, value in changes.items():
        put(table, name, value)
    if new.aim in changes:
        for other in SCALES.keys() - {new.aim}:
            put(table, other, None)
        if new.aim != "effort":  # which is all that format 1 knows
            put(document, "format", newest_format)
