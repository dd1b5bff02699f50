"""A board on which holes and goals are painted. Unlike on the game's board, a hole takes clicks."""

from collections.abc import Callable

from lightsout.board import Board
from lightsout.picture import INK_ON_DARK, PANEL, light_colour
from lightsout.ui.components.board import cell_style, frame_style
from lightsout.ui.runtime.markup import Html, action, button, tag


def painter(board: Board, click: Callable[[int], None]) -> Html:
    picture, cells = board.picture(), []
    layout, states = picture.layout, picture.states
    for cell, state in enumerate(board.cells):
        is_hole, ink = cell in picture.holes, PANEL if state else INK_ON_DARK
        name = "hole" if is_hole else f"state {state}"
        colours = f"--light:{light_colour(state, states)};--on-light:{ink}"
        cells.append(
            button(
                "",
                action(click, cell),
                state if state and states > 2 else None,
                aria_label=f"{layout.name(cell).capitalize()}, {name}",
                data_hole=is_hole,
                style=f"{cell_style(layout, cell)};{colours}",
            )
        )
    return tag("div.wb-painter", tag("div", cells), style=frame_style(layout))
