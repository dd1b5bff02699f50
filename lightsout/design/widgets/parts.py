"""The pieces of markup that the tools share."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from lightsout import Board, InputError, Solution, solve
from lightsout.design.building.measures import MEASURES, Measure, board_features, measured
from lightsout.design.building.source import PackSource
from lightsout.design.intervals import wilson
from lightsout.design.players.taught import falls_to_one_chase
from lightsout.design.words import counted, span_text
from lightsout.packs import Level
from lightsout.play.sight import Weights
from lightsout.scoring import Thresholds
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, flag, join, tag

Tone: TypeAlias = Literal["plain", "good", "caution", "problem"]
T = TypeVar("T")

PAGE = 30  # levels on show at a time
GALLERY = 16  # and boards to choose from

_PIN_OUTLINE = "M5 1.5h6V3l-1 .6v3.6l2.5 2.3V11H8.7v3L8 15.5 7.3 14v-3H3.5V9.5L6 7.2V3.6L5 3z"
PIN = tag("svg.wb-icon", tag("path", d=_PIN_OUTLINE), viewBox="0 0 16 16", aria_hidden="true")
_STAR_KEYS = [tag("span", tag(f"i.wb-stars-{n}"), "★" * n or "gave up") for n in (3, 2, 1, 0)]
STAR_LEGEND = tag("p.wb-legend", _STAR_KEYS)
GAP = tag("span.wb-gap")  # in a row, it pushes what follows to the far end

_FEATURES = {
    "decoys": "Wrong presses that look as good as the best right one",
    "overlap": "Times that a press changes a cell that another press changes too",
    "dark_presses": "Pressed cells that are off at the start",
    "forced_rises": "Moments when every right press lights more than it clears",
    "double_presses": "Cells that must be pressed more than once",
    "clusters": "Groups of presses that change no cell in common",
    "solutions": "Different ways to reach par",
    "symmetry": "Turns and flips that leave the board as it is: 1 to 8",
}
_CHIEF_MEASURES = ("par", "surprisal", "effort", "win_rate", "method_moves")
_CHASED = "Falls to one chase: whoever took the lessons gets three stars"
_ICONS: dict[Tone, str] = {"plain": "i", "good": "✓", "caution": "!", "problem": "!"}
_SOURCE_KEY = re.compile(r"^\dx\d-\d\.[\w.]+: ")


def levels_text(numbers: Sequence[int]) -> str:
    """Such as `levels 3, 11–14`."""
    starts = [n for n in numbers if n - 1 not in numbers]
    ends = [n for n in numbers if n + 1 not in numbers]
    spans = (span_text(range(a, b + 1)) for a, b in zip(starts, ends, strict=True))
    return f"level{'s' * (len(numbers) > 1)} {', '.join(spans)}"


def known_par(board: Board) -> int | None:
    try:
        return solve(board).clicks
    except InputError:  # it has no solution, or too many to search
        return None


def held(source: PackSource) -> Collection[int]:
    """The levels to show as pinned. In a list of boards, there is no curve to hold one against."""
    return source.pins if source.stretches else ()


def command(
    text: str, does: Action, enabled: bool = True, *, primary: bool = False, once: bool = False
) -> Html:
    """With `once`, the second half of a double click does nothing, here or on what comes next."""
    return button(".wb-button", does, text, enabled=enabled, data_primary=primary, data_once=once)


def toggle(text: str, does: Action, is_down: bool) -> Html:
    return button(".wb-button", does, text, aria_pressed=flag(is_down))


def embed(widget: Any) -> Html:
    """A place in the markup for another widget, such as the game."""
    name = widget.model_id
    return tag("div.wb-embedded", data_widget=name, data_key=name, data_canvas=True)


def choices(
    label: str, choose: Callable[[T], object], texts: Mapping[T, str], chosen: T, kind: str = ""
) -> Html:
    """A row of buttons, one for each option in `texts`, of which `chosen` is down."""
    buttons = (
        button("", action(choose, option), text, aria_pressed=flag(option == chosen))
        for option, text in texts.items()
    )
    return tag(f"div.wb-{kind or 'choices'}", buttons, role="group", aria_label=label)


def tabs(choose: Callable[[T], object], texts: Mapping[T, str], chosen: T, page: Content) -> Html:
    drawer = tag("div.wb-drawer", page, data_key=chosen)
    return join(choices("Details", choose, texts, chosen, "tabs"), drawer)


def pager(page: range, count: int, turn_to: Callable[[int], object]) -> Html | None:
    """`page` holds numbers from 1 to `count`. `turn_to` gets one that is on the wanted page."""
    if len(page) == count:
        return None
    return join(
        tag("small", f"{page[0]:,}–{page[-1]:,} of {count:,}"),
        command("Previous", action(turn_to, page[0] - 1), page[0] > 1),
        command("Next", action(turn_to, page[-1] + 1), page[-1] < count),
    )


def page_of(number: int, count: int, length: int = PAGE) -> range:
    first = (number - 1) // length * length + 1
    return range(first, min(first + length, count + 1))


def card(
    level: Level, choose: Action, is_chosen: bool, state: str, *more: Content, **marks: bool
) -> Html:
    """A level's thumbnail. `state` ends its name for a screen reader, and `marks` style it."""
    label = f"Level {level.number}, par {level.optimal}{', breather' * level.breather}{state}"
    face = picture(level.board), tag("span", level.number)
    select = button("", choose, face, aria_pressed=flag(is_chosen), aria_label=label)
    return tag("div.wb-card", select, more, data_breather=level.breather, **marks)


def tile(take: Callable[[Board], object], board: Board, title: str, *lines: str) -> Html:
    """One board of a gallery."""
    face = picture(board), tag("b", title), (tag("small", line) for line in lines)
    return button("", action(take, board), face)


def without_key(error: Exception) -> str:
    """On screen the controls show the place, so its key in curves.toml would only be noise."""
    return _SOURCE_KEY.sub("", str(error))


def notice(tone: Tone, text: str) -> Html:
    if text.split()[0].isalpha():  # a file's name keeps its case
        text = text[0].upper() + text[1:]
    parts = tag("b", _ICONS[tone], aria_hidden="true"), tag("span", f"{text.removesuffix('.')}.")
    return tag(f"p.wb-notice.wb-{tone}", parts, role="alert" if tone == "problem" else "status")


def heading(text: str, remark: str) -> Html:
    return tag("h4", text, tag("small", remark))


@lru_cache(maxsize=512)  # nearly all of a redraw's boards are those of the one before
def picture(board: Board, marks: tuple[object, ...] = ()) -> Html:
    return Html(board.picture(marks).svg())


def solution_marks(solution: Solution) -> tuple[str, ...]:
    """For each cell, how often it is pressed; or where the order matters, at which turns."""
    if not solution.board.rules.lit_only:
        return tuple(str(count or "") for count in solution.counts)
    turns = list(enumerate(solution.order, 1))
    cells = range(len(solution.counts))
    return tuple(",".join(str(turn) for turn, at in turns if at == cell) for cell in cells)


def before_and_after(before: Board | None, after: Board | None) -> Html:
    old, new = (picture(b) if b else tag("small.wb-absent", "none") for b in (before, after))
    return tag("div.wb-sides", old, "→", new)


def figure_tiles(figures: Mapping[str, str | int]) -> Html:
    tiles = (tag("div", tag("span", name), tag("b", value)) for name, value in figures.items())
    return tag("div.wb-figures", tiles)


def fact_lines(facts: Mapping[str, str | int]) -> Iterator[Html]:
    return (tag("p", tag("span", name), tag("b", value)) for name, value in facts.items())


def shown_measures() -> list[Measure]:
    """Those that every board is shown with: the chief ones, and the designer's own."""
    return [each for name, each in MEASURES.items() if name in _CHIEF_MEASURES or each.is_own]


def headline(board: Board, weights: Weights) -> Html:
    ordered = sorted(shown_measures(), key=lambda each: each.name != "par")
    return figure_tiles({each.title: figure_text(each, board, weights) for each in ordered})


def figure_text(measure: Measure, board: Board, weights: Weights) -> str:
    return measure.text(measure.figure(board, weights)).removesuffix(f" {measure.unit}")


def chased(levels: Sequence[Level], thresholds: Thresholds) -> list[int]:
    return [level.number for level in levels if falls_to_one_chase(level.board, thresholds)]


def feature_list(board: Board, other: Board | None = None) -> Html:
    """With an `other` board, each figure shows how far it lies from that one's."""
    found, beside, rows = board_features(board), board_features(other or board), []
    for name, meaning in _FEATURES.items():
        title, value = MEASURES[name].title, getattr(found, name)
        step = value - getattr(beside, name)
        change = tag("small", "▲" if step > 0 else "▼", abs(step)) if step else None
        rows.append(tag("div", tag("span", title), tag("b", change, value), title=meaning))
    return tag("div.wb-features", rows)


def star_bar(earned: NDArray[np.int64]) -> Html:
    """The shares of runs with three, two and one stars; what is left of the bar gave up."""
    shares = {count: float((earned == count).mean()) for count in (3, 2, 1)}
    label = ", ".join(f"{counted(count, 'star')} {share:.0%}" for count, share in shares.items())
    parts = (tag(f"i.wb-stars-{n}", style=f"--share:{share:.1%}") for n, share in shares.items())
    return tag("span.wb-bar", parts, role="img", title=label)


def player_table(board: Board, thresholds: Thresholds, weights: Weights) -> Html:
    runs, rows = measured(board, weights), []
    intervals = zip(*wilson(runs.won.sum(axis=1), runs.won.shape[1]), strict=True)
    players = zip(runs.players, runs.stars(thresholds), runs.won, intervals, strict=True)
    for name, earned, won, (low, high) in players:
        rate = tag("b", f"{won.mean():.0%}"), tag("small", f"{100 * low:.0f}–{100 * high:.0f}")
        rows.append(tag("div", tag("span", name.capitalize()), star_bar(earned), rate))
    return join(
        heading("Simulated players", "runs won, with 95% interval"),
        tag("div.wb-players", rows),
        STAR_LEGEND,
        tag("small", "Simulated players are a model, not yet checked against people."),
        notice("caution", _CHASED) if falls_to_one_chase(board, thresholds) else None,
    )
