"""A campaign level written back as fields, so that a log can hold the level as it was played."""

from collections.abc import Iterable
from typing import Any

from lightsout.campaign.level import CampaignLevel, Objective, Requirement
from lightsout.campaign.moves import cell_name
from lightsout.rules import Rules


def setup_of(level: CampaignLevel) -> dict[str, Any]:
    """The fields from which `parse_level` makes a level that plays exactly like this one."""
    rules, sparks = level.rules, level.sparks
    first, *others = (_objective(objective, rules) for objective in level.objectives)
    cells = (divmod(number, rules.width) for number in range(rules.cell_count))
    optional = {
        "also": others,
        "wrap": rules.wrap,
        "locked": rules.locked and _rows((".x"[cell in rules.locked] for cell in cells), rules),
        "tints": _rows((tint[:1] or "." for tint in level.tints), rules),
        "waves": [_rows(wave.cells, rules) for wave in level.waves],
        "pieces": list(level.pieces),
        "moveLimit": level.move_limit,
        "timeLimit": level.time_limit,
        "sparks": sparks
        and {
            "every": sparks.every,
            "lights": [" ".join(map(cell_name, group)) for group in sparks.lights],
            "maxLit": sparks.max_lit,
        },
    }
    return {
        "id": level.id,
        "title": level.title,
        "description": "",
        "difficulty": level.difficulty,
        "states": rules.states,
        "board": _rows(level.board.cells, rules),
        "objective": first,
        "twoStars": [_requirement(each, rules) for each in level.two_stars],
        "threeStars": [_requirement(each, rules) for each in level.three_stars],
        "tray": level.tray,
        "hold": level.hold,
        **_given(optional),
    }


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _rows(marks: Iterable[object], rules: Rules) -> list[str]:
    text = "".join("?" if mark is None else str(mark) for mark in marks)
    return [text[start : start + rules.width] for start in range(0, len(text), rules.width)]


def _objective(objective: Objective, rules: Rules) -> dict[str, Any]:
    grids = {"pattern": _rows(objective.pattern, rules), "pieces": list(objective.pieces)}
    return _given(vars(objective) | grids)


def _requirement(requirement: Requirement, rules: Rules) -> dict[str, Any]:
    bonus = requirement.objective and _objective(requirement.objective, rules)
    return _given(vars(requirement) | {"objective": bonus})
