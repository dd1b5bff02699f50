"""Boards on the page: the one that is played, with its tools, and small ones to look at."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from math import hypot
from random import Random
from typing import NamedTuple

from lightsout import Board, Rules
from lightsout.i18n import _, ngettext
from lightsout.layout import Layout
from lightsout.picture import SVG_UNIT, Picture, svg_tile
from lightsout.play.attempt import REDO, UNDO, Attempt, BoardMove
from lightsout.ui.components.icons import icon, svg
from lightsout.ui.components.parts import lights_text, tool_button
from lightsout.ui.runtime.lamps import Palette, drawing
from lightsout.ui.runtime.markup import Action, Content, Html, action, join, reused, tag

_DUST = 60  # specks in the sky behind a graph


class Trim(NamedTuple):
    """What a screen adds to a cell's button."""

    notes: Sequence[str] = ()  # spoken after its name
    mark: Content = None  # written on it
    overlay: Content = None  # drawn in it
    is_ringed: bool = False
    is_dashed: bool = False
    attributes: Mapping[str, object] = {}  # besides its own, or in their place


_PLAIN = Trim()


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


def _frame_style(layout: Layout) -> str:
    """For an element that holds a layout's cells: its size, in square cells."""
    return "--columns:{:.4g};--rows:{:.4g}".format(*layout.size)


def _cell_style(layout: Layout, cell: int) -> str:
    """For a child of such an element: the top left of a square cell about its centre."""
    x, y = layout.centres[cell]
    return f"--x:{round(x - 0.5, 3):g};--y:{round(y - 0.5, 3):g}"


def board_grid(
    board: Board,
    on_press: Callable[[int], object],
    trim_of: Callable[[int], Trim] = lambda _cell: _PLAIN,
    *,
    live: bool = True,
    press_locked: bool = False,
    forecast: bool = False,
) -> Html:
    """The canvas under a real button for each light, which gives touch, keys and names for free.

    With `forecast`, a click is an ordinary press, which the page may show before Python answers.
    """
    rules, layout, cells, actions = board.rules, board.rules.layout, [], {}
    goal = ["?" if wanted is None else str(wanted) for wanted in rules.goal or ()]
    is_unusual = rules.wrap or rules.wiring or rules.holes or not rules.is_grid
    keys, plain_button = _buttons(rules)
    for cell, (key, value) in enumerate(zip(keys, board.cells, strict=True)):
        if enabled := live and (press_locked or board.can_press(cell)):
            actions[key] = Action(key, partial(on_press, cell))
        facts, trim = (cell, key, value, enabled), trim_of(cell)
        cells.append(_button(rules, *facts, trim) if any(trim) else plain_button(*facts))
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
    lines = _constellation(board.picture()) if layout.lines else None
    return tag(
        "div.board",
        _solid(layout, canvas, buttons) if layout.faces else (canvas, lines, buttons),
        data_layout=None if rules.is_grid else layout.kind,
        data_wrap=bool(rules.wrap),
        style=_frame_style(layout),
    )


@reused
def _buttons(rules: Rules) -> tuple[list[str], Callable[..., str]]:
    """The key of each cell's action, and a `_button` that remembers."""
    keys = [f"cell:{row}:{column}" for row, column in rules.layout.places]
    return keys, cache(partial(_button, rules, trim=_PLAIN))


def _button(rules: Rules, cell: int, key: str, value: int, enabled: bool, trim: Trim) -> str:
    attributes: dict[str, object] = {
        "type": "button",
        "data_action": key,
        "aria_disabled": None if enabled else "true",
        "aria_label": ", ".join([_cell_label(rules, cell, value), *filter(None, trim.notes)]),
        "data_light": light_name(value, rules.states),
        "data_reach": " ".join(map(str, rules.effects[cell])),
        "data_hole": cell in rules.hole_cells,
        "style": _cell_style(rules.layout, cell),
        "data_hinted": trim.is_ringed,
        "data_dashed": trim.is_dashed,
    }
    shapes = []
    if rules.layout.faces:
        attributes["data_face"], place = _place_on_face(rules.layout, cell)
        attributes["style"] = place + f";--lamp:var(--lamp-{value})" * (cell in rules.lights)
    elif not rules.is_grid:
        shapes.append(_outline(rules.layout, cell))
    if rules.effects[cell] and (rules.wiring or rules.shape == "merlin"):
        shapes.append(_wires(rules, cell))
    mark = icon("lock") if cell in rules.locked_cells else trim.mark
    content = [*shapes, tag("span.mark", mark) if mark else None, trim.overlay]
    if rules.goal and (wanted := rules.goal[cell]) != 0:
        is_plain = rules.states == 2 and wanted == 1
        shown = "?" if wanted is None else wanted
        content.append(tag("span.goal-mark", None if is_plain else shown))
    return tag("button.cell", content, **{**attributes, **trim.attributes}).text


def _outline(layout: Layout, cell: int) -> Html:
    """For a button that is no square: the area that takes a finger, and the line that rings it."""
    shape = layout.shapes[cell]
    paths = (tag("path", d=f"M0 0{svg_tile(shape, *how)}") for how in ((0, 0), (0.04, 0.19)))
    return svg(".outline", "-10 -10 20 20", paths)


def _wires(rules: Rules, cell: int) -> Html:
    """A small map of what this cell's press changes, with the cell itself in the middle."""
    centres, reach = rules.layout.centres, _longest_wire(rules) + 0.75
    x, y = centres[cell]
    dots = "".join(
        f"M{centres[n][0] - x:.2f} {centres[n][1] - y:.2f}h0" for n in rules.effects[cell]
    )
    box = "{0:.2f} {0:.2f} {1:.2f} {1:.2f}".format(-reach, 2 * reach)
    shapes = tag("path", d=dots), tag("circle", r=0.3)
    return svg(".wires", box, shapes, data_aside=rules.states > 2)


@lru_cache(maxsize=8)
def _longest_wire(rules: Rules) -> float:
    centres = rules.layout.centres
    ends = ((centres[a], centres[b]) for a, changed in enumerate(rules.effects) for b in changed)
    return max([1, *(abs(p - q) for start, end in ends for p, q in zip(start, end, strict=True))])


def _constellation(picture: Picture) -> Html:
    """A graph's lines, which shine between two lights that are on."""
    lines = (tag("path", d=picture.svg_lines(lit), data_lit=lit) for lit in (False, True))
    width, height = (side * SVG_UNIT for side in picture.layout.size)
    return svg(".constellation", f"0 0 {width:.1f} {height:.1f}", _dust(picture.layout), lines)


@lru_cache(maxsize=8)
def _dust(layout: Layout) -> Html:
    dice, (width, height) = Random(layout.cell_count), layout.size
    spots = [(dice.uniform(0, width), dice.uniform(0, height)) for _speck in range(_DUST)]
    specks = [
        f"M{x * SVG_UNIT:.0f} {y * SVG_UNIT:.0f}h0"
        for x, y in spots
        if all(hypot(x - across, y - down) > 0.7 for across, down in layout.centres)
    ]
    return join(tag("path.dust", d="".join(some)) for some in (specks[::4], specks))


def _place_on_face(layout: Layout, cell: int) -> tuple[int, str]:
    """The face of a solid that a cell is on, and a style for where it lies from its middle."""
    face, cells = next(entry for entry in enumerate(layout.faces) if cell in entry[1])
    (x, y), first, last = (layout.centres[n] for n in (cell, cells[0], cells[-1]))
    return face, f"--x:{x - (first[0] + last[0]) / 2:g};--y:{y - (first[1] + last[1]) / 2:g}"


def _solid(layout: Layout, canvas: Html, cells: Html) -> Html:
    """The buttons fold into a cube, which `scripts/cube.js` turns. The canvas is its small net."""
    faces = [tag("i.face", data_face=face) for face in range(len(layout.faces))]
    name = dict.fromkeys(("aria_label", "title"), _("Turn the cube"))
    turn = tag("button.turn", icon("cube"), type="button", aria_keyshortcuts="T", **name)
    return join(tag("div.solid", cells, faces), tag("div.net", canvas, faces), turn)


def attempt_board(
    attempt: Attempt, play: Callable[[BoardMove], object], guide: Mapping[int, int] | None = None
) -> Html:
    """`guide` rings some cells, and says how often each is to be pressed."""
    board, layout = attempt.board, attempt.start.rules.layout
    hinted = next((move.cell for move in attempt.moves[-1:] if move.kind == "hint"), None)
    said = lights_text(board.lit)
    if board.rules.goal:
        wrong = sum(map(bool, board.excess))
        said = ngettext(
            "{count} light differs from the goal", "{count} lights differ from the goal", wrong
        ).format(count=wrong)
    if hinted is not None:
        row, column = layout.places[hinted]
        said = _("The hint pressed row {row}, column {column}. {lights}").format(
            row=row + 1, column=column + 1, lights=said
        )
    counts = guide or ({} if hinted is None else {hinted: 0})
    grid = board_grid(
        board,
        lambda cell: play(BoardMove("press", cell)),
        lambda cell: Trim(mark=counts[cell], is_ringed=True) if cell in counts else _PLAIN,
        live=not attempt.is_won,
        forecast=True,
    )
    return tag("div.arena", grid, tag("p.spoken", said, role="status"))


def attempt_tools(
    attempt: Attempt,
    play: Callable[[BoardMove], object],
    reset: Action,
    hint: Callable[[], object] | None = None,
) -> Html:
    def step(label: str, move: BoardMove, key: str) -> Html:
        does = action(play, move)
        return tool_button(move.kind, label, does, enabled=attempt.allows(move), key=key)

    hint_button = hint and tool_button(
        "hint",
        _("Hint"),
        # With the count in its key, a click that is sent twice takes one hint.
        Action(f"hint:{attempt.hints}", hint),
        enabled=attempt.hints_left > 0 and not (attempt.is_won or attempt.impasse),
        key="H",
        badge=attempt.hints_left,
        spends=True,
    )
    steps = step(_("Undo"), UNDO, "Z"), step(_("Redo"), REDO, "Y")
    reset_button = tool_button("reset", _("Reset"), reset, key="R")
    return tag("div.tools", steps, hint_button, reset_button)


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
    panel = tag("rect", rx=3, data_is="joined" if picture.is_joined else "panel", **frame)
    return svg(".thumbnail", f"-3 -3 {width + 6:g} {height + 6:g}", panel, shapes)


def miniature(picture: Picture, label: str) -> Html:
    """A small board that is read out. A cell that does not matter shows a question mark."""
    layout, states = picture.layout, picture.states
    lamps = (
        tag(
            "i",
            "?" if light.value is None else light.mark,
            data_lamp="any" if light.value is None else light_name(light.value, states),
            style=_cell_style(layout, light.cell),
        )
        for light in picture.lights
    )
    rows = layout.rows(state_name(value, states) for value in picture.values)
    spoken = f"{label}: {'; '.join(map(' '.join, rows))}"
    return tag("span.miniature", lamps, role="img", aria_label=spoken, style=_frame_style(layout))


def lamp_paths(value: int, states: int, palette: Palette) -> list[Html]:
    """One light as the board draws it, for an SVG, in which it lies 0.5 each way of the origin."""
    return [tag("path", d=path, fill=fill) for path, fill in drawing(value, states, palette)[1:]]
