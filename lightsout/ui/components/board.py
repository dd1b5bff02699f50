"""Boards on the page: the one that is played, and small ones to look at."""

from collections.abc import Callable, Mapping
from functools import cache, partial

from lightsout.board import Board
from lightsout.i18n import _, ngettext
from lightsout.layout import Layout
from lightsout.picture import SVG_UNIT, Picture
from lightsout.rules import Rules
from lightsout.ui.components.board_shapes import constellation, outline, place_on_face, solid, wires
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.lamps import Palette, drawing
from lightsout.ui.runtime.markup import Action, Content, Html, reused, tag


def state_name(value: int | None, states: int) -> str:
    if value is None:
        # Translators: This light may end in any state.
        return _("any")
    if not value:
        # Translators: The states of a light, as a screen reader says them.
        return _("off")
    if states <= 3:
        # Translators: The states of a light, as a screen reader says them.
        return _("on") if states == 2 else _("dim") if value == 1 else _("bright")
    # Translators: A light with more than three states shows its state as dots.
    return ngettext("{count} dot", "{count} dots", value).format(count=value)


def light_name(value: int, states: int) -> str:
    """A state as the style sheets know it."""
    return "bright" if value == states - 1 else "dim" if value else "off"


def cell_label(board: Board, cell: int) -> str:
    return _cell_label(board.rules, cell, board.cells[cell])


def _cell_label(rules: Rules, cell: int, value: int) -> str:
    (row, column), is_hole = rules.layout.places[cell], cell in rules.hole_cells
    # Translators: A place on the board that has no light.
    state = _("gap") if is_hole else state_name(value, rules.states)
    name = _("Row {row}, column {column}, {state}").format(
        row=row + 1, column=column + 1, state=state
    )
    if rules.goal and not is_hole:
        goal = state_name(rules.goal[cell], rules.states)
        name = _("{cell}, goal: {state}").format(cell=name, state=goal)
    return _("{cell}, locked").format(cell=name) if cell in rules.locked_cells else name


def frame_style(layout: Layout) -> str:
    """For an element that holds a layout's cells: its size, in square cells."""
    return "--columns:{:.4g};--rows:{:.4g}".format(*layout.size)


def cell_style(layout: Layout, cell: int) -> str:
    """For a child of such an element: the top left of a square cell about its centre."""
    x, y = layout.centres[cell]
    return f"--x:{round(x - 0.5, 3):g};--y:{round(y - 0.5, 3):g}"


def board_grid(
    board: Board,
    on_press: Callable[[int], object],
    *,
    marks: Mapping[int, Content] | None = None,
    live: bool = True,
    press_locked: bool = False,
    forecast: bool = False,
    extras: Callable[[int], Mapping[str, object]] | None = None,
    overlays: Mapping[int, Content] | None = None,
) -> Html:
    """The canvas under a real button for each light, which gives touch, keys and names for free.

    `extras` adds attributes to a cell's button, or replaces them; `overlays` are drawn in it.
    With `forecast`, a click is an ordinary press, which the page may show before Python answers.
    """
    rules, layout, cells, actions = board.rules, board.rules.layout, [], {}
    goal = ["?" if wanted is None else str(wanted) for wanted in rules.goal or ()]
    is_unusual = rules.wrap or rules.wiring or rules.holes or not rules.is_grid
    keys, plain_button = _buttons(rules)
    for cell, (key, value) in enumerate(zip(keys, board.cells, strict=True)):
        if enabled := live and (press_locked or board.can_press(cell)):
            actions[key] = Action(key, partial(on_press, cell))
        mark = marks.get(cell) if marks else None
        overlay = overlays.get(cell) if overlays else None
        extra = extras(cell) if extras else None
        if mark or extra or overlay is not None:
            cells.append(_button(rules, cell, key, value, enabled, mark, overlay, extra))
        else:
            cells.append(plain_button(cell, key, value, enabled))
    canvas = tag("div.canvas", data_canvas=True, aria_hidden="true")
    buttons = tag(
        "div.cells",
        Html("".join(cells), actions),
        role="group",
        aria_label=_("Board"),
        data_columns=layout.size[0] if rules.is_grid else None,
        data_values="".join(map(str, board.cells)) if forecast else None,
        data_goal="".join(goal) or None,
        data_previews=forecast and bool(is_unusual or rules.shape != "plus"),
        data_lit_only=rules.lit_only and live and not press_locked,
    )
    lines = constellation(board.picture()) if layout.lines else None
    return tag(
        "div.board",
        solid(layout, canvas, buttons) if layout.faces else (canvas, lines, buttons),
        data_layout=None if rules.is_grid else layout.kind,
        data_wrap=bool(rules.wrap),
        style=frame_style(layout),
    )


@reused
def _buttons(rules: Rules) -> tuple[list[str], Callable[..., str]]:
    """The key of each cell's action, and a `_button` that remembers."""
    keys = [f"cell:{row}:{column}" for row, column in rules.layout.places]
    return keys, cache(partial(_button, rules))


def _button(
    rules: Rules,
    cell: int,
    key: str,
    value: int,
    enabled: bool,
    mark: Content = None,
    overlay: Content = None,
    extra: Mapping[str, object] | None = None,
) -> str:
    attributes: dict[str, object] = {
        "type": "button",
        "data_action": key,
        "aria_disabled": None if enabled else "true",
        "aria_label": _cell_label(rules, cell, value),
        "data_light": light_name(value, rules.states),
        "data_reach": " ".join(map(str, rules.effects[cell])),
        "data_hole": cell in rules.hole_cells,
        "style": cell_style(rules.layout, cell),
    }
    shapes = []
    if rules.layout.faces:
        attributes["data_face"], place = place_on_face(rules.layout, cell)
        attributes["style"] = place + f";--lamp:var(--lamp-{value})" * (cell in rules.lights)
    elif not rules.is_grid:
        shapes.append(outline(rules.layout, cell))
    if rules.effects[cell] and (rules.wiring or rules.shape == "merlin"):
        shapes.append(wires(rules, cell))
    mark = icon("lock") if cell in rules.locked_cells else mark
    content = [*shapes, tag("span.mark", mark) if mark else None, overlay]
    if rules.goal and (wanted := rules.goal[cell]) != 0:
        is_plain = rules.states == 2 and wanted == 1
        shown = "?" if wanted is None else wanted
        content.append(tag("span.goal-mark", None if is_plain else shown))
    return tag("button.cell", content, **{**attributes, **(extra or {})}).text


def thumbnail(picture: Picture, pressed: int | None = None) -> Html:
    """A small board in the theme's colours. It is decoration: words beside it say the same."""
    shapes = [tag("path.lines", d=picture.svg_lines())] if picture.layout.lines else []
    for light in picture.lights:
        (x, y), value = light.svg_centre, light.value
        name = light_name(value or 0, picture.states)
        shapes.append(tag("path", d=light.svg_path(0.06), data_is=name))
        if light.cell == pressed:
            shapes.append(tag("circle", cx=x, cy=y, r=2.4, data_on=name))
        elif value is None or (value and picture.states > 2):
            shapes.append(tag("text", value or "?", x=x, y=y + 2.4, data_on=name))
    width, height = (side * SVG_UNIT for side in picture.layout.size)
    frame = {"x": -2, "y": -2, "width": width + 4, "height": height + 4}
    return tag(
        "svg.thumbnail",
        tag("rect", rx=3, data_is="joined" if picture.is_joined else "panel", **frame),
        shapes,
        viewBox=f"-3 -3 {width + 6:g} {height + 6:g}",
        aria_hidden="true",
    )


def miniature(picture: Picture, label: str) -> Html:
    """A small board that is read out. A cell that does not matter shows a question mark."""
    layout, states = picture.layout, picture.states
    lamps = (
        tag(
            "i",
            "?" if light.value is None else light.mark,
            data_lamp="any" if light.value is None else light_name(light.value, states),
            style=cell_style(layout, light.cell),
        )
        for light in picture.lights
    )
    rows = layout.rows(state_name(value, states) for value in picture.values)
    spoken = f"{label}: {'; '.join(map(' '.join, rows))}"
    return tag("span.miniature", lamps, role="img", aria_label=spoken, style=frame_style(layout))


def lamp_paths(value: int, states: int, palette: Palette) -> list[Html]:
    """One light as the board draws it, for an SVG, in which it lies 0.5 each way of the origin."""
    return [tag("path", d=path, fill=fill) for path, fill in drawing(value, states, palette)[1:]]
