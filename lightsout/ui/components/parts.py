"""Pieces of HTML that several screens share."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any, TypeVar

from lightsout.board import Board
from lightsout.i18n import _, decimal, ngettext, number
from lightsout.play.race import clock_text
from lightsout.rules import Cell, Rules
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import (
    Action,
    Content,
    Html,
    action,
    button,
    flag,
    join,
    reused,
    tag,
)

T = TypeVar("T", bound=str)


def state_name(value: int, states: int) -> str:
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


def cell_label(board: Board, cell: Cell) -> str:
    return _cell_label(board.rules, cell, board.cells[cell[0] * board.rules.width + cell[1]])


def _cell_label(rules: Rules, cell: Cell, value: int) -> str:
    row, column = cell
    # Translators: A place on the board that has no light.
    state = _("gap") if cell in rules.holes else state_name(value, rules.states)
    name = _("Row {row}, column {column}, {state}").format(
        row=row + 1, column=column + 1, state=state
    )
    if rules.goal and cell not in rules.holes:
        wanted = rules.goal[row * rules.width + column]
        # Translators: This light may end in any state.
        goal = _("any") if wanted is None else state_name(wanted, rules.states)
        name = _("{cell}, goal: {state}").format(cell=name, state=goal)
    return _("{cell}, locked").format(cell=name) if cell in rules.locked else name


def board_grid(
    board: Board,
    on_press: Callable[[Cell], object],
    *,
    marks: Mapping[Cell, Content] | None = None,
    live: bool = True,
    press_locked: bool = False,
    forecast: bool = False,
    extras: Callable[[Cell], Mapping[str, object]] | None = None,
    overlays: Mapping[Cell, Content] | None = None,
) -> Html:
    """The canvas under a real button for each light, which gives touch, keys and names for free.

    `extras` adds attributes to a cell's button, or replaces them; `overlays` are drawn in it.
    With `forecast`, a click is an ordinary press, which the page may show before Python answers.
    """
    rules, cells, actions = board.rules, [], {}
    goal = ["?" if wanted is None else str(wanted) for wanted in rules.goal or ()]
    is_plus = rules.shape == "plus" and not (rules.wrap or rules.wiring or rules.holes)
    buttons, plain_cell = _grid(rules)
    for (cell, key, can_press), value in zip(buttons, board.cells, strict=True):
        if enabled := live and (press_locked or can_press):
            actions[key] = Action(key, partial(on_press, cell))
        mark = marks.get(cell) if marks else None
        overlay = overlays.get(cell) if overlays else None
        extra = extras(cell) if extras else None
        if mark or extra or overlay is not None:
            cells.append(_cell(rules, cell, key, value, enabled, mark, overlay, extra))
        else:
            cells.append(plain_cell(cell, key, value, enabled))
    return tag(
        "div.board",
        tag("div.canvas", data_canvas=True, aria_hidden="true"),
        tag(
            "div.cells",
            Html("".join(cells), actions),
            role="group",
            aria_label=_("Board"),
            data_columns=rules.width,
            data_values="".join(map(str, board.cells)) if forecast else None,
            data_goal="".join(goal) or None,
            data_previews=forecast and not is_plus,
        ),
        data_wrap=bool(rules.wrap),
        style=f"--columns:{rules.width};--rows:{rules.height}",
    )


@reused
def _grid(rules: Rules) -> tuple[list[tuple[Cell, str, bool]], Callable[..., str]]:
    """Each cell, its action's key and whether it can be pressed; and a `_cell` that remembers."""
    cells = (divmod(index, rules.width) for index in range(rules.cell_count))
    buttons = [(cell, f"cell:{cell[0]}:{cell[1]}", rules.can_press(cell)) for cell in cells]
    return buttons, cache(partial(_cell, rules))


def _cell(
    rules: Rules,
    cell: Cell,
    key: str,
    value: int,
    enabled: bool,
    mark: Content = None,
    overlay: Content = None,
    extra: Mapping[str, object] | None = None,
) -> str:
    """The markup of a light's button."""
    index = cell[0] * rules.width + cell[1]
    attributes: dict[str, object] = {
        "type": "button",
        "data_action": key,
        "aria_disabled": None if enabled else "true",
        "aria_label": _cell_label(rules, cell, value),
        "data_light": light_name(value, rules.states),
        "data_reach": " ".join(map(str, rules.effects[index])),
        "data_hole": cell in rules.holes,
        **(extra or {}),
    }
    mark = icon("lock") if cell in rules.locked else mark
    content = [tag("span.mark", mark) if mark else None, overlay]
    if rules.goal and (wanted := rules.goal[index]) != 0:
        is_plain = rules.states == 2 and wanted == 1
        shown = "?" if wanted is None else wanted
        content.append(tag("span.goal-mark", None if is_plain else shown))
    return tag("button.cell", content, **attributes).text


@reused
def star_row(earned: int, classes: str = "") -> Html:
    """Filled and hollow stars."""
    return tag(
        f"span.stars{classes}",
        (tag("span.star", icon("star"), data_earned=n < earned) for n in range(MAX_STARS)),
        role="img",
        aria_label=stars_text(earned),
    )


def level_tile(place: int, stars: int, does: Action, *more: Content, **attributes: Any) -> Html:
    """A level in a list of them."""
    face = tag("span.tick", "✓") if stars else None, tag("span.level-number", place)
    return button(".level", does, face, star_row(stars), more, data_done=bool(stars), **attributes)


def standing(text: str, done: int, count: int) -> Html:
    """How far the player has come in a list of levels."""
    meter = tag("progress.meter", value=done, max=count, aria_label=_("Levels completed"))
    return tag("div.standing", tag("p", text), meter, tag("span", f"{done}/{count}"))


def lights_text(count: int) -> str:
    return ngettext("{count} light on", "{count} lights on", count).format(count=count)


def stars_text(count: int) -> str:
    return ngettext("{count} star", "{count} stars", count).format(count=count)


def tally_text(stars: int, most: int) -> str:
    tally = ngettext("{stars} of {most} star", "{stars} of {most} stars", most)
    return tally.format(stars=number(stars), most=number(most))


def race_time(milliseconds: int) -> str:
    return decimal(clock_text(milliseconds))


def icon_button(name: str, label: str, does: Action, **attributes: object) -> Html:
    return button(
        ".round", does, icon(name), enabled=True, aria_label=label, title=label, **attributes
    )


def tool_button(
    name: str,
    label: str,
    does: Action,
    *,
    enabled: bool,
    key: str,
    badge: Content = None,
    spoken: str = "",
    pressed: bool | None = None,
    spends: bool = False,
) -> Html:
    """An icon over a word, with a one-letter shortcut. `spoken` says what the badge shows.

    A button that `spends` takes only the first tap of a double tap.
    """
    count = None if badge is None else tag("span.badge", badge, aria_hidden="true")
    return button(
        ".tool",
        does,
        icon(name),
        label,
        count,
        enabled=enabled,
        aria_label=f"{label}, {spoken}" if spoken else None,
        aria_pressed=None if pressed is None else flag(pressed),
        aria_keyshortcuts=key,
        title=f"{label} ({key})",
        data_spends=spends,
    )


def header(title: Content, left: Content = None, right: Content = None) -> Html:
    return tag(
        "header.header",
        tag("div.header-side", left),
        tag("h1.heading", title, tabindex=-1),
        tag("div.header-side", right),
    )


def back_button(does: Action) -> Html:
    # Translators: Goes to the screen before.
    return button(".quiet.back", does, icon("back"), _("Back"), aria_keyshortcuts="Escape")


def footer(label: str, back: Action, beside: Content) -> Html:
    """The bar under a board: the way back, and one more thing."""
    leave = button(".button", back, icon("back"), label, aria_keyshortcuts="Escape")
    return tag("div.footer", leave, beside)


def dialog(classes: str, title: str, *children: Content, behind: Content = None) -> Html:
    """A modal card. `behind` is decoration, such as confetti, between the card and the screen."""
    card = tag(
        f"div.dialog{classes}",
        tag("h2.dialog-title", title, tabindex=-1),
        *children,
        role="dialog",
        aria_modal="true",
        aria_label=title,
    )
    return join(behind, card)


def question(title: str, *body: Content, answer: Content, does: Action, cancel: Action) -> Html:
    """Ask before something is spent or thrown away. The focus starts on the safe answer."""
    no = button(".button", cancel, _("Cancel"), data_focus=True, aria_keyshortcuts="Escape")
    yes = button(".button.primary", does, answer, data_spends=True)
    return dialog(".question", title, *body, tag("div.dialog-buttons", yes, no))


def confetti() -> Html:
    # Steps of an irrational size scatter evenly, and the same way in every frame.
    flakes = (tag("i", style=f"--x:{n * 0.618 % 1:.2f};--y:{n * 0.414 % 1:.2f}") for n in range(24))
    return tag("div.confetti", flakes, aria_hidden="true")


def tier_name(tier: str) -> str:
    return {"easy": _("Easy"), "medium": _("Medium"), "hard": _("Hard"), "expert": _("Expert")}[
        tier
    ]


def tier_picker(tiers: Iterable[T], chosen: T, choose: Callable[[T], object]) -> Html:
    segments = (
        button(
            ".segment",
            action(choose, tier),
            tag("i.tier-mark"),
            tier_name(tier),
            aria_pressed=flag(tier == chosen),
            data_tier=tier,
        )
        for tier in tiers
    )
    return tag("div.segments.tiers", segments, role="group", aria_label=_("Difficulty"))


def figures(values: Mapping[str, Content]) -> Html:
    """A row of large numbers, each under its name."""
    return tag("dl.figures", (tag("div", tag("dt", k), tag("dd", v)) for k, v in values.items()))
