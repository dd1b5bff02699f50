"""Play any gravity level on an ipycanvas with the arrow keys, or watch it being solved."""

import asyncio
import json
from collections.abc import Coroutine, Iterable
from pathlib import Path

from ipycanvas import Canvas, hold_canvas

from lightsout.design.widgets.controls import Field, Upload
from lightsout.design.widgets.parts import Tone, command, embed, figure_tiles
from lightsout.design.widgets.tool import Panel, View
from lightsout.design.words import counted
from lightsout.errors import InputError, located
from lightsout.gravity import Answer, Direction, GravityLevel, Outcome, play, read_levels, solve
from lightsout.gravity.level import parse_levels
from lightsout.gravity.physics import Instant, instants
from lightsout.gravity.picture import BACKGROUND, TILE, shapes, tiles
from lightsout.gravity.solver import DEFAULT_STATES, MAX_MOVES
from lightsout.ui.runtime.markup import Action, Html, action, tag

_PIXELS = 880  # twice the size on the page, to stay sharp on dense screens
_TICK = 1 / 50  # seconds
_FALL_TICKS, _VANISH_TICKS = 2, 10
_PAUSE = 0.45  # seconds before each move of a solution
_GLANCE_STATES = 50_000  # after each move, when an answer must not be waited for
_ARROWS = "↑→↓←"
_HELP = "The arrow keys turn gravity, Z undoes, and R restarts"
_LABEL = "Grav-85 level. Arrow keys turn gravity, Z undoes, R restarts."


class LevelCanvas:
    def __init__(self, level: GravityLevel) -> None:
        self.widget = Canvas(width=_PIXELS, height=_PIXELS)
        self._shown, self._ready = (Instant(level), 0.0), False
        self.widget.on_client_ready(self._on_ready)

    def show(self, instant: Instant, progress: float = 0) -> None:
        self._shown = instant, progress
        if self._ready:  # under Voilà, drawing any sooner blanks a canvas for good
            self._draw(instant, progress)

    async def animate(self, level: GravityLevel, direction: Direction) -> None:
        for instant in instants(level, direction):
            ticks = _VANISH_TICKS if instant.vanishing else _FALL_TICKS if instant.falling else 1
            for tick in range(1, ticks + 1):
                self.show(instant, tick / ticks)
                await asyncio.sleep(_TICK)

    def _on_ready(self) -> None:
        self._ready = True
        self.show(*self._shown)

    def _draw(self, instant: Instant, progress: float) -> None:
        canvas, (level, falling, vanishing) = self.widget, instant
        cell = _PIXELS / (max(level.width, level.height) + 0.5)
        left, top = ((_PIXELS - side * cell) / 2 for side in (level.width, level.height))
        # All is worked out first, because hold_canvas stays held after an exception.
        squares = {
            colour: [(round(left + x * cell), round(top + y * cell)) for x, y in corners]
            for colour, corners in tiles(level.sketch).items()
            if corners
        }
        polygons = [
            (colour, [(left + x * cell, top + y * cell) for x, y in outline])
            for colour, outline in shapes(level.sketch, falling, vanishing, progress)
        ]
        with hold_canvas():
            canvas.fill_style = BACKGROUND
            canvas.fill_rect(0, 0, _PIXELS)
            for colour, corners in squares.items():
                canvas.fill_style = colour
                canvas.fill_rects(*map(list, zip(*corners, strict=True)), round(TILE * cell))
            for colour, points in polygons:
                canvas.fill_style = colour
                canvas.fill_polygon(points)


class GravityPlayer(Panel):
    """Plays a level, several, or a `.bin` file. As in the game, any first move is allowed."""

    title = "Grav-85"

    def __init__(self, source: GravityLevel | Iterable[GravityLevel] | Path | str) -> None:
        super().__init__()
        if isinstance(source, Path | str):
            source = read_levels(source)
        levels = [source] if isinstance(source, GravityLevel) else list(source)
        if not levels:
            raise InputError("there is no level to play")
        self._animation: asyncio.Task[None] | None = None
        self._canvas = LevelCanvas(levels[0])
        self._levels = levels
        self._begin(0)
        self.redraw()

    def __repr__(self) -> str:
        return f"<GravityPlayer: {counted(len(self._levels), 'level')}>"

    def _read(self, files: list[Upload]) -> None:
        with located(files[0].name):
            self._levels = parse_levels(files[0].content)
        self._begin(0)

    def _begin(self, number: int) -> None:
        self._number, self._positions = number, [self._levels[number]]
        self._best = _solved(self._positions[0])
        self._go_back(0)

    def _turn(self, direction: Direction) -> None:
        if self._move(direction):
            self._run(self._canvas.animate(self._positions[-2], direction))

    def _undo(self) -> None:
        self._go_back(max(len(self._positions) - 2, 0))

    def _move(self, direction: Direction) -> bool:
        """False where the move would change nothing, and so is not counted."""
        before = self._positions[-1]
        after = play(before, [direction])
        if before.is_solved or (after.gravity, after.cells) == (before.gravity, before.cells):
            return False
        self._positions.append(after)
        return True

    def _go_back(self, moves: int) -> None:
        if self._animation:
            self._animation.cancel()
        del self._positions[moves + 1 :]
        self._canvas.show(Instant(self._positions[-1]))

    def _show_solution(self) -> None:
        self._go_back(0)
        self._run(self._solution())

    async def _solution(self) -> None:
        for direction in map(Direction.parse, self._best.solution or ""):
            await asyncio.sleep(_PAUSE)
            before = self._positions[-1]
            self.attempt(self._move, direction)
            await self._canvas.animate(before, direction)

    def _run(self, animation: Coroutine[None, None, None]) -> None:
        """One animation at a time, so that a quick player never waits for the last."""
        if self._animation:
            self._animation.cancel()
        self._animation = asyncio.get_running_loop().create_task(animation)

    def _verdict(self) -> tuple[Tone, str]:
        level, moves = self._positions[-1], len(self._positions) - 1
        if level.is_solved:
            return "good", "Solved in the fewest moves" if moves == self._best.optimal else "Solved"
        ahead = _solved(level, _GLANCE_STATES) if moves else self._best
        if ahead.outcome == Outcome.UNSOLVABLE:
            text = "A dead end: undo or restart" if moves else "This level is proven unsolvable"
            return "caution", text
        if ahead.optimal is None:
            return "caution", "The solver found no way from here within its limits"
        return "plain", f"Solvable in {ahead.optimal} more" if moves else _HELP

    def view(self) -> View:
        start, *after = self._positions
        keys = {"z": action(self._undo), "r": action(self._go_back, 0)}
        keys |= {f"arrow{way.name.lower()}": action(self._turn, way) for way in Direction}
        commands = (
            command("Undo", keys["z"], bool(after)),
            command("Restart", keys["r"], bool(after)),
            command("Watch it solved", action(self._show_solution), bool(self._best.solution)),
        )
        par = "–" if self._best.optimal is None else self._best.optimal
        gems = f"{len(self._positions[-1].gems)} of {len(start.gems)}"
        trail = tag("p.wb-trail", " ".join(_ARROWS[position.gravity] for position in after))
        figures = figure_tiles({"Moves": len(after), "Par": par, "Gems left": gems})
        titles = {
            n: f"Level {n + 1} of {len(self._levels)}: {level.width}×{level.height}"
            for n, level in enumerate(self._levels)
        }
        chooser = Field("Level", self._begin, hide_label=True).select(self._number, titles)
        upload = Field("Open .bin", self._read).upload(accept=".bin")
        side = tag("div.wb-side", tag("div.wb-row", chooser, upload), figures, trail)
        stage = tag("div.wb-gravity-stage", embed(self._canvas.widget), _keyboard(keys))
        return View(tag("div.wb-gravity", stage, side), self._verdict(), None, commands)


def _keyboard(keys: dict[str, Action]) -> Html:
    """Lies over the canvas, which on its own would swallow every key, Tab included."""
    names = json.dumps({name: does.key for name, does in keys.items()})
    cover = tag("div.wb-keys", data_keys=names, tabindex=0, role="application", aria_label=_LABEL)
    return Html(cover.text, {does.key: does for does in keys.values()})


def _solved(level: GravityLevel, max_states: int = DEFAULT_STATES) -> Answer:
    """Deep enough for any level that puzzlegen can make."""
    return solve(level, max_moves=MAX_MOVES, max_states=max_states, any_first_move=True)
