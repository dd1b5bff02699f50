"""Any logged attempt, in any mode, replayed move by move on the game's canvas."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets

from lightsout.design.playtests.attempts import natural
from lightsout.design.widgets.old_tool import Panel, box, show_options
from lightsout.design.widgets.parts import command, figure_tiles, notice
from lightsout.design.widgets.replay_steps import Step, clock, steps_of
from lightsout.design.widgets.tuner_tab import Workbench
from lightsout.design.words import counted
from lightsout.errors import InputError
from lightsout.formats.playlog import Record
from lightsout.packs import Pack
from lightsout.ui import BoardView
from lightsout.ui.runtime.markup import action

_PACE = 700  # milliseconds a move, when playing
_LISTED = 500  # attempts in the list at a time


class Replay:
    """Lists every level in the logs. One of the set on show is also the tuner's selected level."""

    def __init__(self, bench: Workbench, played: Pack) -> None:
        self._bench = bench
        self._attempt: Record | None = None
        self._steps: list[Step] = []
        self._problem, self._first = "", 0
        self._level = self._followed = ""  # ids: the level on show, and the tuner's
        self._select: Callable[[str], object] = lambda _: None
        self.levels = bench.watch(ipywidgets.Dropdown(description="Level"), self._choose)
        self.chooser = bench.watch(ipywidgets.Select(rows=6, description="Attempt"), lambda _: None)
        self.slider = ipywidgets.IntSlider(description="Step", max=0, readout=False)
        self._play = ipywidgets.Play(interval=_PACE, max=0, show_repeat=False)
        ipywidgets.link((self._play, "value"), (self.slider, "value"))
        # A step redraws the replay alone, not the whole tuner.
        self.slider.observe(lambda _: self._show_step(), "value")
        self.canvas = BoardView(played.levels[0].board, lambda _: None)
        self._figures, self._pager = Panel(bench.attempt), Panel(bench.attempt)
        controls = box("wb-row", self._play, self.slider)
        side = box("wb-block", self.levels, self.chooser, self._pager, controls, self._figures)
        self._widget = box("wb-replay", self.canvas, side)

    def widget(self, played: Pack, selected: str, select: Callable[[str], object]) -> Any:
        """Offer the attempts at the `selected` level, or at another that was chosen here since."""
        everything, self._select = self._bench.logs.attempts, select
        by_level: dict[str, list[Record]] = {}
        for each in everything:
            by_level.setdefault(each.level, []).append(each)
        titles = _titles(by_level, played)
        if selected != self._followed or self._level not in by_level:
            self._level = selected if selected in by_level else next(iter(titles.values()))
        self._followed = selected
        show_options(self.levels, titles, self._level)

        attempts = by_level[self._level]
        self._first = self._first if self._first < len(attempts) else 0
        page = attempts[self._first : self._first + _LISTED]
        players = {name: n for n, name in enumerate(dict.fromkeys(e.player for e in everything), 1)}
        board = next((str(v.board) for v in played.levels if v.id == self._level), None)
        options = {
            f"{n}. Player {players[each.player]}: {_label(each, board)}": each
            for n, each in enumerate(page, self._first + 1)
        }
        chosen = self.chooser.value if self.chooser.value in page else page[0]
        show_options(self.chooser, options, chosen)
        more = command(f"The next {_LISTED} attempts", action(self._turn_page))
        self._pager.show(more if len(attempts) > _LISTED else None)
        if chosen != self._attempt:
            self._load(chosen)
        return self._widget

    def _choose(self, level_id: str) -> None:
        self._level, self._first = level_id, 0
        self._select(level_id)

    def _turn_page(self) -> None:
        self._first += _LISTED

    def _load(self, attempt: Record) -> None:
        self._play.playing, self.slider.value = False, 0
        self._attempt, self._problem, self._steps = attempt, "", []
        try:
            for step in steps_of(attempt):
                self._steps.append(step)
        except InputError as error:
            self._problem = f"The replay stops short: {error}"
        if not attempt.moves:
            self._problem = "This attempt was logged without its presses"
        self._play.max = self.slider.max = max(0, len(self._steps) - 1)
        self.canvas.layout.visibility = "visible" if self._steps else "hidden"
        self._show_step()

    def _show_step(self) -> None:
        problem = notice("caution", self._problem) if self._problem else None
        if not self._steps:
            self._figures.show(problem)
            return
        step = self._steps[self.slider.value]
        self.canvas.show(step.board, step.marks)
        self._figures.show(figure_tiles(step.figures), step.story, problem)


def _titles(by_level: Mapping[str, Sequence[Record]], played: Pack) -> dict[str, str]:
    """Each level's id by a title of its own: those of the set on show first, in their order."""
    names = {v.id: f"Level {v.number} of {played.title}" for v in played.levels if v.id in by_level}
    others = sorted(by_level.keys() - names, key=lambda n: (by_level[n][0].mode, natural(n)))
    names |= {name: _title(by_level[name][0]) for name in others}
    return {f"{names[n]} ({counted(len(by_level[n]), 'attempt')})": n for n in names}


def _title(attempt: Record) -> str:
    name = attempt.level.removeprefix(f"{attempt.mode}_")
    if attempt.mode == "race":
        return f"Race {', board '.join(name.rsplit('_', 1))}"
    if attempt.mode == "campaign":
        return f"Campaign {name}: {(attempt.setup or {}).get('title', 'no title')}"
    return f"{attempt.mode.capitalize()} level {name}"


def _label(attempt: Record, board: str | None) -> str:
    outcome = attempt.outcome.replace("playing", "open")
    parts = [outcome, counted(attempt.clicks, "move"), clock(attempt.seconds)]
    parts += [counted(attempt.hints, "hint")] * (attempt.hints > 0)
    return ", ".join(parts + ["former board"] * (board not in (None, attempt.board)))
