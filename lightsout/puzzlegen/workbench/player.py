"""Play any gravity level with the arrow keys, or watch it being solved."""

import asyncio
from collections.abc import Coroutine, Iterable
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets

from lightsout.design.words import counted
from lightsout.errors import InputError, located
from lightsout.gravity import Answer, Direction, GravityLevel, Outcome, play, read_levels, solve
from lightsout.gravity.level_file import parse_levels
from lightsout.gravity.rules import Moment
from lightsout.puzzlegen.workbench.canvas import LevelCanvas

_ARROWS = "↑→↓←"
_KEYS = {f"arrow{direction.name.lower()}": direction for direction in Direction}
_PAUSE = 0.45  # seconds before each move of a solution
# Deep enough for any level that puzzlegen can make, and soon over where it is hopeless.
_MAX_MOVES, _MAX_STATES = 64, 2_000_000
_GLANCE_STATES = 50_000  # after each move, when an answer must not be waited for


class GravityPlayer(ipywidgets.HBox):  # type: ignore[misc]
    """`source` is a level, several, or a `.bin` file. As in the game, any first move is allowed."""

    def __init__(self, source: GravityLevel | Iterable[GravityLevel] | Path | str) -> None:
        if isinstance(source, Path | str):
            source = read_levels(source)
        levels = [source] if isinstance(source, GravityLevel) else list(source)
        if not levels:
            raise InputError("there is no level to play")
        self._animation: asyncio.Task[None] | None = None
        self._canvas = LevelCanvas(levels[0], self._on_key)
        self._status = ipywidgets.HTML().add_class("gravity-status")
        self._chooser = ipywidgets.Dropdown(tooltip="Level")
        self._undo = ipywidgets.Button(description="Undo", tooltip="Z")
        self._restart = ipywidgets.Button(description="Restart", tooltip="R")
        self._watch = ipywidgets.Button(description="Watch it solved", button_style="primary")
        self._upload = ipywidgets.FileUpload(description="Open .bin", accept=".bin", icon="")
        buttons = ipywidgets.HBox([self._undo, self._restart, self._watch])
        side = ipywidgets.VBox(
            [self._chooser, self._upload, self._status, buttons.add_class("gravity-buttons")]
        )
        super().__init__([self._canvas, side.add_class("gravity-side")])
        self.add_class("gravity-player")

        self._offer(levels)
        self._chooser.observe(lambda change: self._begin(change.new), "value")
        self._upload.observe(self._on_upload, "value")
        self._undo.on_click(lambda _: self._on_key("z"))
        self._restart.on_click(lambda _: self._on_key("r"))
        self._watch.on_click(lambda _: self._run(self._solution()))

    def __repr__(self) -> str:
        return f"<GravityPlayer: {counted(len(self._chooser.options), 'level')}>"

    def _offer(self, levels: list[GravityLevel]) -> None:
        self._levels = levels
        self._chooser.options = [
            (f"Level {n + 1} of {len(levels)}: {level.width}×{level.height}", n)
            for n, level in enumerate(levels)
        ]
        self._chooser.value = 0
        self._begin(0)

    def _on_upload(self, change: Any) -> None:
        for file in change.new:
            try:
                with located(file.name):
                    self._offer(parse_levels(bytes(file.content)))
            except InputError as error:
                self._report(str(error))
            self._upload.value = ()

    def _begin(self, number: int | None) -> None:
        self._positions = [self._levels[number or 0]]
        self._best = _solved(self._positions[0], _MAX_STATES)
        self._watch.disabled = not self._best.solution
        self._go_back(0)

    def _on_key(self, key: str) -> None:
        if key in _KEYS:
            before = self._positions[-1]
            if self._move(_KEYS[key]):
                self._run(self._canvas.animate(before, _KEYS[key]))
        elif key in ("z", "r"):
            self._go_back(max(len(self._positions) - 2, 0) if key == "z" else 0)

    def _move(self, direction: Direction) -> bool:
        """False where the move would change nothing, and so is not counted."""
        before = self._positions[-1]
        after = play(before, [direction])
        if before.is_solved or (after.gravity, after.cells) == (before.gravity, before.cells):
            return False
        self._positions.append(after)
        self._report(self._verdict())
        return True

    def _go_back(self, moves: int) -> None:
        if self._animation:
            self._animation.cancel()
        self._rewind(moves)

    def _rewind(self, moves: int) -> None:
        del self._positions[moves + 1 :]
        self._canvas.show(Moment(self._positions[-1]))
        self._report(self._verdict())

    async def _solution(self) -> None:
        self._rewind(0)
        for direction in map(Direction.parse, self._best.solution or ""):
            await asyncio.sleep(_PAUSE)
            before = self._positions[-1]
            self._move(direction)
            await self._canvas.animate(before, direction)

    def _run(self, animation: Coroutine[None, None, None]) -> None:
        """One animation at a time, so that a quick player never waits for the last."""
        if self._animation:
            self._animation.cancel()
        self._animation = asyncio.get_running_loop().create_task(animation)

    def _verdict(self) -> str:
        level, moves = self._positions[-1], len(self._positions) - 1
        if level.is_solved:
            return "Solved in the fewest moves." if moves == self._best.optimal else "Solved."
        ahead = _solved(level, _GLANCE_STATES) if moves else self._best
        if ahead.outcome == Outcome.UNSOLVABLE:
            return "A dead end: undo or restart." if moves else "This level is proven unsolvable."
        if ahead.optimal is None:
            return "The solver found no way from here within its limits."
        return f"Solvable in {ahead.optimal} more." if moves else ""

    def _report(self, verdict: str) -> None:
        start, *after = self._positions
        facts = f"{counted(len(self._positions[-1].gems), 'gem')} left of {len(start.gems)}"
        if self._best.optimal is not None:
            facts = f"Optimal {self._best.optimal} · {facts}"
        self._undo.disabled = self._restart.disabled = not after
        self._status.value = (
            '<div role="status" class="tex2jax_ignore mathjax_ignore">'
            f'<p class="gravity-count">{counted(len(after), "move")}</p><p>{facts}</p>'
            f'<p class="gravity-verdict">{escape(verdict)}</p>'
            f'<p class="gravity-trail">{" ".join(_ARROWS[p.gravity] for p in after)}</p></div>'
        )


def _solved(level: GravityLevel, max_states: int) -> Answer:
    return solve(level, max_moves=_MAX_MOVES, max_states=max_states, any_first_move=True)
