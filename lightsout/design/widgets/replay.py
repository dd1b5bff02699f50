"""Any logged attempt, replayed move by move on the game's canvas."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import ipywidgets

from lightsout.board import Board
from lightsout.design.widgets.parts import command, figure_tiles, notice
from lightsout.design.widgets.tool import Panel, box, show_options
from lightsout.design.widgets.tuner_tab import Workbench
from lightsout.design.words import counted
from lightsout.errors import InputError
from lightsout.formats.playlog import Record
from lightsout.play.attempt import Move
from lightsout.solver import solve
from lightsout.ui import BoardView
from lightsout.ui.runtime.markup import Html, action, tag

_PACE = 700  # milliseconds a move, when playing
_LISTED = 500  # attempts in the list at a time


class _Frame(NamedTuple):
    board: Board
    move: Move | None = None
    clicks: int = 0
    seconds: float = 0


class Replay:
    def __init__(self, bench: Workbench, board: Board) -> None:
        self._attempt: Record | None = None
        self._frames, self._problem, self._first = [_Frame(board)], "", 0
        self.chooser = bench.watch(ipywidgets.Select(rows=9, description="Attempt"), lambda _: None)
        self.slider = ipywidgets.IntSlider(description="Step", max=0)
        self._play = ipywidgets.Play(interval=_PACE, max=0, show_repeat=False)
        ipywidgets.link((self._play, "value"), (self.slider, "value"))
        # A step redraws the replay alone, not the whole tuner.
        self.slider.observe(lambda _: self._show_step(), "value")
        self.canvas = BoardView(board, lambda _: None)
        self._figures, self._pager = Panel(bench.attempt), Panel(bench.attempt)
        controls = box("wb-row", self._play, self.slider)
        side = box("wb-block", self.chooser, self._pager, controls, self._figures)
        self._widget = box("wb-replay", self.canvas, side)

    def widget(self, attempts: Sequence[Record], names: dict[str, str], board: str) -> Any:
        """Offer a level's attempts. `names` are the players', and `board` is the level's now."""
        self._first = self._first if self._first < len(attempts) else 0
        page = attempts[self._first : self._first + _LISTED]
        options = {
            f"{n}. {_label(each, names[each.player], board)}": each
            for n, each in enumerate(page, self._first + 1)
        }
        chosen = self.chooser.value if self.chooser.value in page else page[0]
        show_options(self.chooser, options, chosen)
        more = command(f"The next {_LISTED} attempts", action(self._turn_page))
        self._pager.show(more if len(attempts) > _LISTED else None)
        if chosen != self._attempt:
            self._load(chosen)
        return self._widget

    def _turn_page(self) -> None:
        self._first += _LISTED

    def _load(self, attempt: Record) -> None:
        self._attempt, self._problem, frames = attempt, "", []
        try:
            frames.append(_Frame(attempt.start()))
            for (move, after), time in zip(attempt.steps(), attempt.times, strict=False):
                frames.append(_Frame(after.board, move, after.clicks, time / 1000))
        except InputError as error:
            self._problem = f"The replay stops short: {error}"
        if not attempt.moves:
            self._problem = "This attempt was logged without its presses"
        self._play.playing, self.slider.value = False, 0
        self._frames = frames or self._frames[:1]
        self._play.max = self.slider.max = len(self._frames) - 1
        self._show_step()

    def _show_step(self) -> None:
        step = self.slider.value
        now, before = self._frames[step], self._frames[max(0, step - 1)]
        pressed = now.move and now.move.kind in ("press", "hint")
        self.canvas.show(
            now.board, {now.move.cell: str(now.clicks)} if now.move and pressed else {}
        )
        needed, was = _needed(now.board), _needed(before.board)
        figures = {"Moves": now.clicks, "Time": clock(now.seconds), "Presses to go": needed}
        self._figures.show(
            figure_tiles({name: "–" if v is None else str(v) for name, v in figures.items()}),
            _story(now, before, needed is not None and was is not None and needed < was),
            notice("caution", self._problem) if self._problem else None,
        )


def clock(seconds: float) -> str:
    return f"{round(seconds) // 60}:{round(seconds) % 60:02}"


def _needed(board: Board) -> int | None:
    try:
        return solve(board).clicks
    except InputError:
        return None


def _label(attempt: Record, player: str, board: str) -> str:
    parts = [
        attempt.outcome.replace("playing", "open"),
        counted(attempt.clicks, "click"),
        clock(attempt.seconds),
    ]
    parts += [counted(attempt.hints, "hint")] * (attempt.hints > 0)
    return f"{player}: {', '.join(parts + ['former board'] * (attempt.board != board))}"


def _story(now: _Frame, before: _Frame, is_nearer: bool) -> Html:
    if not now.move:
        return tag("p", "The board as the player found it.")
    row, column = now.move.cell
    deed = {
        "press": f"pressed row {row + 1}, column {column + 1}",
        "hint": f"took a hint, at row {row + 1}, column {column + 1}",
        "undo": "undid a move",
        "redo": "redid a move",
    }[now.move.kind]
    verdict = (
        "Solved." if now.board.is_solved else "That helps." if is_nearer else "That does not help."
    )
    wait = now.seconds - before.seconds
    return tag("p", f"After {wait:.1f} s the player {deed}. ", tag("b", verdict))
