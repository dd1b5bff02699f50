"""A grid on which holes and goals are painted. Unlike on the game's board, a hole takes clicks."""

from collections.abc import Callable

from lightsout.board import Board
from lightsout.picture import INK_ON_DARK, PANEL, light_colour
from lightsout.rules import Cell
from lightsout.ui.runtime.markup import Html, action, button, tag


def painter(board: Board, click: Callable[[Cell], None]) -> Html:
    rules, cells = board.rules, []
    for number, state in enumerate(board.cells):
        row, column = cell = divmod(number, rules.width)
        is_hole, ink = cell in rules.holes, PANEL if state else INK_ON_DARK
        name = "hole" if is_hole else f"state {state}"
        cells.append(
            button(
                "",
                action(click, cell),
                state if state and rules.states > 2 else None,
                aria_label=f"Row {row + 1}, column {column + 1}, {name}",
                data_hole=is_hole,
                style=f"--light:{light_colour(state, rules.states)};--on-light:{ink}",
            )
        )
    side = max(rules.width, rules.height)
    return tag("div.wb-painter", cells, style=f"--columns:{rules.width};--side:{side}")
