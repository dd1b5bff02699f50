"""Pieces of HTML that the tuner and the editor share."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.board import Board
from lightsout.design.analysis.features import Features
from lightsout.design.intervals import wilson
from lightsout.design.players.runs import PLAYERS
from lightsout.design.players.trials import Trial
from lightsout.design.words import counted
from lightsout.picture import board_svg
from lightsout.scoring import Thresholds

Tone: TypeAlias = Literal["plain", "good", "caution", "problem"]

MODEL_NOTE = "Simulated players are a model, not yet checked against people."

PIN = (
    '<svg class="wb-icon" viewBox="0 0 16 16" aria-hidden="true">'
    '<path d="M5 1.5h6V3l-1 .6v3.6l2.5 2.3V11H8.7v3'
    'L8 15.5 7.3 14v-3H3.5V9.5L6 7.2V3.6L5 3z"/></svg>'
)

FEATURE_NAMES = {
    "decoys": ("Decoys", "Wrong presses that look as good as the best right one"),
    "overlap": ("Overlap", "Times that a press changes a cell that another press changes too"),
    "dark_presses": ("Dark presses", "Pressed cells that are off at the start"),
    "forced_rises": ("Forced rises", "Moments when every right click lights more than it clears"),
    "double_presses": ("Double presses", "Cells that must be pressed more than once"),
    "clusters": ("Clusters", "Groups of presses that change no cell in common"),
    "solutions": ("Solutions", "Different ways to reach par"),
    "symmetry": ("Symmetry", "Turns and flips that leave the board as it is: 1 to 8"),
}
_ICONS: dict[Tone, str] = {"plain": "i", "good": "✓", "caution": "!", "problem": "!"}
_SOURCE_KEY = re.compile(r"^\dx\d-\d\.[\w.]+: ")


def levels_text(numbers: Sequence[int]) -> str:
    """Such as `levels 3, 11–14`."""
    starts = [n for n in numbers if n - 1 not in numbers]
    ends = [n for n in numbers if n + 1 not in numbers]
    spans = (str(a) if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=True))
    return f"level{'s' * (len(numbers) > 1)} {', '.join(spans)}"


def button(
    text: str, action: str, value: object = "", *, kind: str = "", enabled: bool = True
) -> str:
    return (
        f'<button class="wb-button {kind}" data-action="{action}" data-value="{value}"'
        f"{'' if enabled else ' disabled'}>{text}</button>"
    )


def choices(
    label: str, action: str, options: Mapping[Any, str], chosen: str, kind: str = "wb-choices"
) -> str:
    """A row of buttons of which one is down. `options` maps values to their texts."""
    buttons = "".join(
        f'<button data-action="{action}" data-value="{value}" '
        f'aria-pressed="{str(value == chosen).lower()}">{text}</button>'
        for value, text in options.items()
    )
    return f'<div class="{kind}" role="group" aria-label="{label}">{buttons}</div>'


def without_key(error: Exception) -> str:
    """On screen the controls show the place, so its key in curves.toml would only be noise."""
    return _SOURCE_KEY.sub("", str(error))


def notice(tone: Tone, text: str) -> str:
    if text.split()[0].isalpha():  # a file's name keeps its case
        text = text[0].upper() + text[1:]
    sentence = escape(f"{text.removesuffix('.')}.")
    return (
        f'<p class="wb-notice wb-{tone}" role="{"alert" if tone == "problem" else "status"}">'
        f'<b aria-hidden="true">{_ICONS[tone]}</b><span>{sentence}</span></p>'
    )


def picture(board: Board, marks: Sequence[Sequence[int]] = ()) -> str:
    return board_svg(board.rules, board.cells, [mark for row in marks for mark in row])


def figure_tiles(figures: Mapping[str, str]) -> str:
    tiles = (f"<div><span>{name}</span><b>{value}</b></div>" for name, value in figures.items())
    return f'<div class="wb-figures">{"".join(tiles)}</div>'


def headline(runs: Trial) -> str:
    return figure_tiles(
        {
            "Par": str(runs.optimal),
            "Simulated effort": f"{runs.effort:.1f}",
            "Won by sight": f"{runs.won_by_sight:.0%}",
        }
    )


def feature_list(found: Features, beside: Features | None = None) -> str:
    """With `beside`, each figure shows how far it lies from that board's."""
    rows = []
    for name, (title, meaning) in FEATURE_NAMES.items():
        value = getattr(found, name)
        step = value - getattr(beside, name) if beside else 0
        change = f"<small>{'▲' if step > 0 else '▼'}{abs(step)}</small>" if step else ""
        rows.append(f'<div title="{meaning}"><span>{title}</span><b>{change}{value}</b></div>')
    return f'<div class="wb-features">{"".join(rows)}</div>'


def star_bar(earned: NDArray[np.int64]) -> str:
    """The shares of runs with three, two and one stars; what is left of the bar gave up."""
    shares = {count: float((earned == count).mean()) for count in (3, 2, 1)}
    label = ", ".join(f"{counted(count, 'star')} {share:.0%}" for count, share in shares.items())
    parts = (f'<i class="wb-stars-{n}" style="--share:{s:.1%}"></i>' for n, s in shares.items())
    return f'<span class="wb-bar" role="img" title="{label}">{"".join(parts)}</span>'


def star_legend() -> str:
    keys = "".join(f'<span><i class="wb-stars-{n}"></i>{"★" * n}</span>' for n in (3, 2, 1))
    return f'<p class="wb-legend">{keys}<span><i></i>gave up</span></p>'


def player_table(runs: Trial, thresholds: Thresholds) -> str:
    lows, highs = wilson(runs.won.sum(axis=1), runs.won.shape[1])
    rows = (
        f"<div><span>{name.capitalize()}</span>{star_bar(earned)}<b>{won.mean():.0%}</b>"
        f"<small>{100 * low:.0f}–{100 * high:.0f}</small></div>"
        for name, earned, won, low, high in zip(
            PLAYERS, runs.stars(thresholds), runs.won, lows, highs, strict=True
        )
    )
    return (
        "<h4>Simulated players <small>runs won, with 95% interval</small></h4>"
        f'<div class="wb-players">{"".join(rows)}</div>{star_legend()}'
    )
