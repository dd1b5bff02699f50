"""Pieces of HTML, and phrases, that several screens share."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, Literal, TypeVar

from lightsout.formats.links import MAX_SIDE, Fault
from lightsout.i18n import _, decimal, ngettext, number
from lightsout.mesa.sync import Status
from lightsout.play.attempt import Impasse
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.play.race import clock_text
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime import markup
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, flag, reused, tag

T = TypeVar("T")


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


def moves_text(count: int) -> str:
    return _("Moves: {count}").format(count=number(count))


def par_text(par: int) -> str:
    return ngettext("Best: {count} move", "Best: {count} moves", par).format(count=par)


def tier_name(tier: str) -> str:
    names = {"easy": _("Easy"), "medium": _("Medium"), "hard": _("Hard"), "expert": _("Expert")}
    return names[tier]


def fault_text(fault: Fault) -> str:
    return {
        "unreadable": _("That link leads to no board of this game."),
        "mistyped": _("That code is not right. Check it for a typing mistake."),
        "large": _("That board is too large. The limit is {n}×{n}.").format(n=MAX_SIDE),
        "loose": _("These rules have too many solutions for the game. Try another size."),
        "deep": _("That board is too hard for the game to solve."),
        "unsolvable": _("That board cannot be solved."),
        "solved": _("That board is already solved."),
    }[fault]


def impasse_text(impasse: Impasse | None) -> str:
    """Why there is no hint, if there is none."""
    if impasse == "dead end":
        return _("Dead end: no order of presses wins from here. Undo, or reset.")
    return fault_text("deep") if impasse else ""


def unlock_text(locked: Literal["level link", "grids", "packs", "races", "races link"]) -> str:
    """How to open what is locked."""
    return {
        "level link": ngettext(
            "That level is locked. Complete {n} level in 4×4 to open it.",
            "That level is locked. Complete {n} levels in 4×4 to open it.",
            LEVELS_TO_UNLOCK,
        ),
        "grids": ngettext(
            "Complete {n} level in 4×4 to unlock other grids",
            "Complete {n} levels in 4×4 to unlock other grids",
            LEVELS_TO_UNLOCK,
        ),
        "packs": ngettext(
            "Complete {n} level in 4×4 to unlock every pack",
            "Complete {n} levels in 4×4 to unlock every pack",
            LEVELS_TO_UNLOCK,
        ),
        "races": ngettext(
            "Complete {n} level in 4×4 to unlock races",
            "Complete {n} levels in 4×4 to unlock races",
            LEVELS_TO_UNLOCK,
        ),
        "races link": ngettext(
            "Races are locked. Complete {n} level in 4×4 to open them.",
            "Races are locked. Complete {n} levels in 4×4 to open them.",
            LEVELS_TO_UNLOCK,
        ),
    }[locked].format(n=LEVELS_TO_UNLOCK)


@reused
def save_indicator(status: Status) -> Html:
    picture, text = {
        "saved": ("saved", _("Saved")),
        "saving": ("saving", _("Saving…")),
        "offline": ("offline", _("Offline")),
        "browser": ("device", _("Saved in this browser")),
        "unsaved": ("alert", _("Not saved")),
    }[status]
    face = icon(picture), tag("span", text)
    # Only the page knows that a click has not reached us, and then shows `data-waiting` instead.
    return tag("span.status", face, data_status=status, data_waiting=_("Saving…"))


def icon_button(name: str, label: str, does: Action, **attributes: Any) -> Html:
    return button(".round", does, icon(name), aria_label=label, title=label, **attributes)


def onward_button(does: Action, label: str) -> Html:
    """The main way on from something that is finished."""
    return button(".button.primary", does, label, icon("next"), data_focus=True)


def segment(does: Action, *face: Content, is_chosen: bool, **attributes: Any) -> Html:
    """One of a row of choices."""
    return button(".segment", does, face, aria_pressed=flag(is_chosen), **attributes)


def segments(names: Mapping[T, str], chosen: T, choose: Callable[[T], object]) -> Html:
    row = (segment(action(choose, key), names[key], is_chosen=key == chosen) for key in names)
    return tag("div.segments", row)


def tool_button(
    name: str,
    label: str,
    does: Action,
    *,
    key: str,
    enabled: bool = True,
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


def footer(label: str, back: Action, beside: Content) -> Html:
    """The bar under a board: the way back, and one more thing."""
    leave = button(".button", back, icon("back"), label, aria_keyshortcuts="Escape")
    return tag("div.footer", leave, beside)


def dialog(classes: str, title: str, *children: Content, behind: Content = None) -> Html:
    """A modal card. `behind` is decoration, such as confetti, between the card and the screen."""
    roles = {"role": "dialog", "aria_modal": "true", "aria_label": title}
    heading = tag("h2.dialog-title", title, tabindex=-1)
    return markup.join(behind, tag(f"div.dialog{classes}", heading, children, **roles))


@cache
def confetti() -> Html:
    # Steps of an irrational size scatter evenly, and the same way in every frame.
    flakes = (tag("i", style=f"--x:{n * 0.618 % 1:.2f};--y:{n * 0.414 % 1:.2f}") for n in range(24))
    return tag("div.confetti", flakes, aria_hidden="true")


def tier_picker(tiers: Iterable[str], chosen: str, choose: Callable[[Any], object]) -> Html:
    mark = tag("i.tier-mark")
    row = (
        segment(action(choose, t), mark, tier_name(t), is_chosen=t == chosen, data_tier=t)
        for t in tiers
    )
    return tag("div.segments.tiers", row, role="group", aria_label=_("Difficulty"))


def figures(values: Mapping[str, Content]) -> Html:
    """A row of large numbers, each under its name."""
    return tag("dl.figures", (tag("div", tag("dt", k), tag("dd", v)) for k, v in values.items()))
