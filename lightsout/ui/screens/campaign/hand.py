"""What the next press would be, and the board and tray that show it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from lightsout.campaign import TINT_SYMBOLS, Advice, Bomb, Press, Run, piece_shape
from lightsout.i18n import _, pgettext
from lightsout.layout import Place
from lightsout.ui.components.board import board_grid, cell_label, light_name, state_name
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, flag, tag
from lightsout.ui.screens.campaign.wording import colour_name, piece_name


@dataclass(frozen=True)
class Hand:
    """The chosen slot of the tray and the quarter turns of its piece, or else a bomb."""

    slot: int = 0
    turns: int = 0
    has_bomb: bool = False

    def move_at(self, cell: Place) -> Press | Bomb:
        return Bomb(cell) if self.has_bomb else Press(cell, self.slot, self.turns)


def risks_dark_loss(run: Run, hand: Hand) -> bool:
    """Whether some press with this hand would darken the board before the objective is met."""
    rules, lit = run.level.rules, run.position.lit
    moves = map(hand.move_at, rules.layout.places)
    wide_enough = (m for m in moves if not run.obstacle(m) and len(run.position.changes(m)) >= lit)
    return any(run.play(move).loss == "dark" for move in wide_enough)


def _wants_dark_first(run: Run) -> bool:
    """While the win or a star waits for a dark board, dots toward the picture would mislead."""
    level = run.level
    stars = (*level.two_stars, *level.three_stars)
    asked = level.target("perfectClear") or any(star.type == "perfectClears" for star in stars)
    return bool(asked) and run.position.clear_pays


def run_board(
    run: Run, hand: Hand, hint: Advice | None, on_press: Callable[[Place], object]
) -> Html:
    """Each cell carries its ghost, so the page shows it with no round trip."""
    level, board, spark = run.level, run.board, run.position.next_spark
    states, places = level.rules.states, level.rules.layout.places
    marks: dict[int, list[Html]] = {}
    attributes: dict[int, dict[str, object]] = {}
    can_place = hand.has_bomb or level.allows(run.position.tray[hand.slot])
    picture = None if _wants_dark_first(run) else level.picture
    for number, value in enumerate(board.cells):
        cell = places[number]
        words, drawn = [cell_label(board, number)], marks.setdefault(number, [])
        if tint := level.tints and level.tints[number]:
            words.append(colour_name(tint))
            drawn.append(tag("span.tint", tag("b", TINT_SYMBOLS[tint]), data_tint=tint))
        if picture and (wanted := picture[number]) not in (None, value):
            # Translators: Spoken after a light's name. {state} is on, off, dim or bright.
            words.append(_("should be {state}").format(state=state_name(wanted or 0, states)))
            drawn.append(tag("i.wanted", data_lamp=light_name(wanted or 0, states)))
        if spark and cell in spark[1] and not run.is_over:
            # Translators: Spoken after a light's name.
            words.append(_("about to come on"))
            drawn.append(tag("span.spark", tag("b", spark[0])))
        if hint and cell in hint.ghost.cells:
            drawn.append(tag("span.advice", data_centre=cell == hint.press.cell))
        is_advised = bool(hint and not hint.hold and hand.move_at(cell) == hint.press)
        attributes[number] = {
            "aria_label": ", ".join(words),
            "data_reach": " ".join(map(str, run.position.changes(hand.move_at(cell))))
            if can_place
            else None,
            # A finger hides the ghost of an unfamiliar shape, so its first tap only aims.
            "data_aims": (level.has_tray or hand.has_bomb) and not is_advised,
        }
    grid = board_grid(
        board,
        lambda number: on_press(places[number]),
        live=not run.is_over,
        press_locked=hand.has_bomb,
        # With a tray, only Python knows which piece the click after this one will place.
        forecast=not (level.has_tray or hand.has_bomb or run.is_over),
        extras=attributes.__getitem__,
        overlays=marks,
    )
    return tag("div.arena", grid, data_bomb=hand.has_bomb)


def tray(
    run: Run, hand: Hand, hint: Advice | None, on_choose: Callable[[int], object], hold: Action
) -> Html | None:
    level, at = run.level, run.position
    if not level.has_tray:
        return None
    slots = []
    for slot, piece in enumerate(at.tray):
        is_chosen = slot == hand.slot and not hand.has_bomb
        # Translators: Spoken. {piece} is a name, such as Domino.
        name = _("Piece {n}, {piece}").format(n=slot + 1, piece=piece_name(piece))
        slots.append(
            button(
                ".slot",
                action(on_choose, slot),
                _piece(run, piece, hand.turns if is_chosen else 0),
                tag("small", piece_name(piece)),
                aria_label=name
                if level.allows(piece)
                else _("{name}, not allowed").format(name=name),
                aria_pressed=flag(is_chosen),
                aria_keyshortcuts=slot + 1,
                title=f"{piece_name(piece)} ({slot + 1})",
                data_piece=True,
                data_advised=bool(hint and hint.press.slot == slot),
            )
        )
    upcoming = tag(
        "span.slot.upcoming",
        _piece(run, run.position.next_piece),
        # Translators: Under the piece that comes next. Keep it very short.
        tag("small", pgettext("piece", "Next")),
        role="img",
        aria_label=_("Next piece: {piece}").format(piece=piece_name(run.position.next_piece)),
    )
    held = button(
        ".slot.held",
        hold,
        _piece(run, at.held) if at.held else icon("swap"),
        # Translators: A button that puts a piece aside for later. Keep it very short.
        tag("small", _("Hold")),
        aria_label=_("Hold, {piece}").format(piece=piece_name(at.held))
        if at.held
        else _("Hold, empty"),
        aria_keyshortcuts="C",
        title=_("Hold") + " (C)",
        data_advised=bool(hint and hint.hold),
    )
    parts = held if level.has_hold else None, slots, upcoming
    return tag("div.tray", parts, role="group", aria_label=_("Pieces"))


def _piece(run: Run, piece: str, turns: int = 0) -> Content:
    return piece_picture(piece, turns), None if run.level.allows(piece) else tag(
        "span.barred", icon("barred")
    )


@cache
def piece_picture(piece: str, turns: int = 0) -> Html:
    """A dot marks the cell that lands where the player presses."""
    offsets = piece_shape(piece, turns)
    rows, columns = zip(*offsets, strict=True)
    side = max(3, max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)
    left, top = ((min(axis) + max(axis) - side) / 2 for axis in (columns, rows))
    squares = "".join(f"M{column - 0.36:g} {row - 0.36:g}h.72v.72h-.72z" for row, column in offsets)
    return tag(
        "svg.shape",
        tag("path", d=squares),
        tag("circle", r=0.2),
        viewBox=f"{left:g} {top:g} {side} {side}",
        aria_hidden="true",
    )
