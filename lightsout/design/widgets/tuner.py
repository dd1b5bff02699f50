"""The curve tuner: sliders and a hand's ordering in, a chart and boards out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from lightsout.design.building.climb import RECENT, Cliff, cliffs, strays
from lightsout.design.building.measures import SCALES, Measure
from lightsout.design.building.tuning import Change, Tuning
from lightsout.design.widgets import tuner_views as views
from lightsout.design.widgets.board_links import copy_link_command
from lightsout.design.widgets.calibration_tab import CalibrationTab
from lightsout.design.widgets.chart import Marks, Stretch, chart
from lightsout.design.widgets.forecast_tab import ForecastTab
from lightsout.design.widgets.log_chooser import LogChooser
from lightsout.design.widgets.new_pack_form import NewPackForm
from lightsout.design.widgets.old_tool import Panel, Tool, box, show_options
from lightsout.design.widgets.parts import Tone, choices, command, levels_text, notice, without_key
from lightsout.design.widgets.playtest_tab import PlaytestTab
from lightsout.design.widgets.sending import send_panel
from lightsout.design.widgets.sequencer import Sequencer
from lightsout.design.widgets.tuner_desks import ClassicDesk, PackDesk
from lightsout.design.widgets.tuner_tab import TunerTab, Workbench
from lightsout.design.words import counted
from lightsout.errors import InputError
from lightsout.packs import VARIANTS, Level, Pack, Variant
from lightsout.scoring import Thresholds
from lightsout.ui import Game
from lightsout.ui.runtime.markup import Html, action, tag

MORE_TABS: list[Callable[[Workbench], TunerTab]] = [PlaytestTab, ForecastTab, CalibrationTab]


class Tuner(Tool):
    """Retunes and sequences the classic sets and the packs of a `levels` folder.

    It opens on `pack`, on the form for a `new_pack`, or else on a classic set. Only Save, Create
    pack and Calibrate change `levels`. `logs` is a folder of playtest logs, from the
    workspace's top.
    """

    title = "Curve tuner"

    def __init__(
        self,
        size: int = 5,
        states: int = 2,
        level: int = 1,
        folder: Path | str | None = None,
        *,
        pack: str | None = None,
        new_pack: bool = False,
        logs: Path | str | None = None,
    ) -> None:
        super().__init__()
        self.tuning, self._tab = Tuning(folder), "level"
        first = self.tuning.opened(pack or Variant(size, states))
        if str(level) not in map(str, range(1, len(first.levels) + 1)):
            raise InputError(f"levels are numbered 1 to {len(first.levels)}, not {level!r}")
        self._order = Sequencer(self.tuning, first.id, int(level))
        self._shown: dict[str, Pack] = {}  # each set as it last could be built
        self._refusals: dict[int, str] = {}
        self._plotted: Measure | None = None  # until one is chosen, what the open level aims at
        self._game: Any = None
        self._playing: tuple[Pack, int] | None = None

        self._chart, self._bar, self._tabs, self._panel = (Panel(self.attempt) for _ in range(4))
        self.chooser = self._watch(ipywidgets.Dropdown(description="Open"), self._open)
        self.form = NewPackForm(self.tuning, self.attempt, self._watch, self._open_new)
        self._classic_desk = ClassicDesk(self.tuning, self.attempt, self._watch, self._plot)
        self.pack_desk = PackDesk(self.tuning, self.attempt, self._watch, self._plot)
        self.controls = self._classic_desk.controls
        self.star_controls = {
            name: ipywidgets.IntSlider(
                description=f"{sign} above", max=99, tooltip="par / moves, %"
            )
            for name, sign in (("three", "★★★"), ("two", "★★"))
        }
        for name, control in self.star_controls.items():
            self._watch(control, partial(self._set_stars, name))
        self._star_row = box("wb-star-controls", *self.star_controls.values())
        self.logs = LogChooser(self.tuning.folder.resolve().parent, self.attempt, self._watch)
        if logs:
            self.logs.read(logs)
        bench = Workbench(self.tuning, self.logs, self.attempt, self._watch, self._select)
        self.more_tabs = {tab.title: tab for tab in (build(bench) for build in MORE_TABS)}
        self._desk, self._drawer = box("wb-block"), box("wb-drawer")
        self._work = box("wb-block", self._chart, self._bar, self._desk, self._tabs, self._drawer)
        self._body = box("wb-block")
        self.form.is_open = new_pack
        self._lay_out(self._body, beside_title=self.chooser)

    def _set_stars(self, name: str, percent: int) -> None:
        """One threshold pushes the other along, since two stars cannot be the harder to earn."""
        old = self.tuning.draft.stars
        if name == "three":
            new = Thresholds(percent, min(old.two, percent))
        else:
            new = Thresholds(max(old.three, percent), percent)
        self.tuning.change(replace(self.tuning.draft, stars=new), gesture=name)

    def _open(self, set_id: str) -> None:
        self.tuning.opened(set_id)  # a pack that cannot be built is refused
        self._order.open(set_id)
        self._plotted = None
        self.form.close()

    def _plot(self, measure: Measure) -> None:
        self._plotted = measure

    def _open_new(self, pack_id: str) -> None:
        self._open(pack_id)
        self._select(1)

    def _open_tab(self, name: str) -> None:
        self._tab = name

    def _select(self, number: int) -> str | None:
        self._tab = self._tab if self._tab in ("play", *self.more_tabs) else "level"
        return self._order.click(number)

    def _toggle_pin(self, number: int) -> None:
        tuning, shown = self.tuning, self._shown[self._order.set_id]
        board = None if number in tuning.pins(shown.id) else shown.levels[number - 1].board
        if source := tuning.draft.packs.get(shown.id):
            tuning.change(tuning.draft.with_pack(source.with_pin(number, board)))
        else:
            tuning.change(tuning.draft.with_pin(shown.levels[0].variant, number, board))

    def _keep_old(self, number: int) -> None:
        shown = self._shown[self._order.set_id]
        old = next(c.before for c in self.tuning.changes(shown) if c.after.number == number)
        try:
            self.tuning.pin(number, old.board, shown.id)
        except InputError as error:  # the status line is far above the button
            self._refusals = {number: without_key(error)}

    def _reload(self) -> str:
        self.tuning.reload()
        self._shown, wanted = {}, self._order.set_id
        self._order.open(VARIANTS[0].name)  # in case the pack is gone, or cannot be built
        self._open(wanted)
        return "Read the files again. Undo brings back what was not saved"

    def _save(self) -> str:
        names = ", ".join(path.name for path in self.tuning.save()) or "nothing new"
        if self._order.set_id not in self.tuning.draft.packs:
            return f"Saved and rebuilt. Written in {self.tuning.folder}: {names}"
        self._tab = "send"
        return f"Saved and rebuilt. Written: {names}. Send, below, tells how to share the pack"

    def _draw(self) -> None:
        tuning, order = self.tuning, self._order
        if order.set_id not in self._titles().values():  # a save found its file deleted
            order.open(VARIANTS[0].name)
        self._body.children = [self.form.widget if self.form.is_open else self._work]
        if self.form.is_open:
            show_options(self.chooser, {"New pack": ""} | self._titles(), "")
            self._show_header(None)
            self._status.show(notice(*(self._news or self.form.advice)))
            self.form.draw()
            return
        problem = self._rebuild()
        show_options(self.chooser, self._titles(), order.set_id)
        self._show_header(
            None,
            command("New pack", action(self.form.open)),
            command("Undo", action(tuning.undo), tuning.can_undo),
            command("Reload", action(self._reload)),
            command(
                "Save and rebuild", action(self._save), not problem, primary=not tuning.is_saved
            ),
        )
        self._draw_set(self._shown[order.set_id], problem)

    def _titles(self) -> dict[str, str]:
        packs = {f"{s.pack.title} ({name})": name for name, s in self.tuning.draft.packs.items()}
        return {f"Classic {variant.title}": variant.name for variant in VARIANTS} | packs

    def _draw_set(self, shown: Pack, problem: str) -> None:
        tuning, order = self.tuning, self._order
        numbers, pins, changes = (
            order.fit(len(shown.levels)),
            tuning.pins(shown.id),
            tuning.changes(shown),
        )
        page, changed = slice(numbers[0] - 1, numbers[-1]), [c.after.number for c in changes]
        is_pack, breathers = shown.id in tuning.draft.packs, tuning.breathers(shown.id)
        # A cliff on the page's first level shows only against the levels before the page.
        leading_up = shown.levels[max(0, page.start - RECENT) : page.stop]
        marked = [replace(v, breather=v.number in breathers) for v in leading_up]
        steep = [c for c in cliffs(marked, tuning.draft.weights) if c.number in numbers]
        advice: tuple[Tone, str] = (
            ("problem", problem) if problem else self._summary(shown, changed, numbers, steep)
        )
        self._status.show(notice(*(self._news or advice)))
        (self.add_class if problem else self.remove_class)("lo-wb-stale")
        levels = marked[-len(numbers) :]
        desk = self.pack_desk if is_pack else self._classic_desk
        self._desk.children = [desk.widget]
        cards = {v.number: self._card(v, v.number in pins, v.number in changed) for v in levels}
        stretches, before = desk.show(shown, cards), tuning.opened(shown.id).levels[page]
        self._draw_chart(
            before, levels, stretches, Marks(pins, steep, order.selected, self._select)
        )
        self._bar.show(order.bar(len(shown.levels)))
        for name, control in self.star_controls.items():
            control.value = getattr(tuning.draft.stars, name)
        tabs = {"level": f"Level {order.selected}", "changes": f"Before and after ({len(changed)})"}
        tabs |= {"stars": "Stars", "play": "Play"} | ({"send": "Send"} if is_pack else {})
        tabs |= {title: title for title in self.more_tabs}
        self._tab = self._tab if self._tab in tabs else "level"
        self._tabs.show(choices("Details", self._open_tab, tabs, self._tab, "tabs"))
        on_page = [change for change in changes if change.after.number in numbers]
        self._drawer.children = self._drawer_parts(shown, levels, on_page)

    def _draw_chart(
        self, before: Sequence[Level], after: Sequence[Level], curves: list[Stretch], marks: Marks
    ) -> None:
        aimed = (a.measure for c in curves if marks.chosen in c.numbers for a in c.aims.values())
        self._plotted = measure = self._plotted or next(aimed, "surprisal")
        titles = {name: scale.title for name, scale in SCALES.items()}
        switch = tag("div.wb-row.wb-plotted", choices("Plot", self._plot, titles, measure))
        weights = self.tuning.draft.weights
        self._chart.show(switch, chart(before, after, curves, marks, measure, weights))

    def _card(self, level: Level, pinned: bool, changed: bool) -> Html:
        number, chosen = level.number, level.number == self._order.selected
        select, pin = action(self._select, number), action(self._toggle_pin, number)
        return views.card(level, select, pin, chosen=chosen, pinned=pinned, changed=changed)

    def _rebuild(self) -> str:
        """Bring the set on show and all edited sets up to date; what stands in the way."""
        tuning, problems, on_show = self.tuning, {}, self._order.set_id
        draft, saved = tuning.draft, tuning.saved
        edited = [v.name for v in VARIANTS if draft.sets[v] != saved.sets[v]]
        edited += [name for name, source in draft.packs.items() if source != saved.packs.get(name)]
        for name in dict.fromkeys([on_show, *edited]):
            try:
                self._shown[name] = tuning.after(name)
            except InputError as error:
                problems[name] = without_key(error)
                self._shown.setdefault(name, tuning.opened(name))
        elsewhere = (f"In {self._shown[name].title}: {text}" for name, text in problems.items())
        return problems.get(on_show) or next(elsewhere, "")

    def _summary(
        self, shown: Pack, changed: list[int], page: range, steep: Sequence[Cliff]
    ) -> tuple[Tone, str]:
        if prompt := self._order.prompt:
            return "caution", prompt
        cautions = [_cliff_text(steep)] if steep else []
        harder, easier = strays(self.tuning.draft, shown, page)
        if harder or easier:
            numbers, way, cure = (harder, "easy", "lower") if harder else (easier, "hard", "raise")
            cautions.append(
                f"No board {way} enough for the curve was found for {levels_text(numbers)}: "
                f"{cure} the par there too"
            )
        state = "Not saved yet" if not self.tuning.is_saved else "The curves are saved"
        if changed:
            state = f"{counted(len(changed), 'board')} changed: {levels_text(changed)}. {state}"
        elif self.tuning.is_saved:
            state = "Click a level, pin a board or move a slider. Details and playtests are below"
        else:
            state = f"No board of this set has changed. {state}"
        return "caution" if cautions else "plain", ". ".join([*cautions, state])

    def _drawer_parts(
        self, shown: Pack, on_page: Sequence[Level], changes: Sequence[Change]
    ) -> list[Any]:
        selected, weights = self._order.selected, self.tuning.draft.weights
        if tab := self.more_tabs.get(self._tab):
            return tab.parts(shown, selected)
        match self._tab:
            case "level":
                text = "Unpin" if selected in self.tuning.pins(shown.id) else "Pin"
                pin = command(text, action(self._toggle_pin, selected))
                play = command("Play it", action(self._open_tab, "play"))
                link = copy_link_command(shown.levels[selected - 1].board)
                self._panel.show(views.level_panel(shown, selected, weights, pin, play, link))
            case "changes":
                cards = [
                    views.change_card(
                        c, weights, self._keep_old, self._refusals.pop(c.after.number, None)
                    )
                    for c in changes
                ]
                empty = "No board on show has changed. Move a slider to compare."
                self._panel.show(
                    tag("div.wb-changes", cards) if cards else tag("p.wb-empty", empty)
                )
            case "stars":
                self._panel.show(views.stars_panel(on_page, shown.thresholds, weights))
                return [self._star_row, self._panel]
            case "play":
                return [self._loaded_game(shown, selected)]
            case "send":
                tuning = self.tuning
                is_saved = tuning.draft.packs[shown.id] == tuning.saved.packs[shown.id]
                is_saved &= not tuning.is_reweighted
                self._panel.show(send_panel(shown.id, tuning.folder, is_saved=is_saved))
        return [self._panel]

    def _loaded_game(self, shown: Pack, selected: int) -> Any:
        """The real game on the draft. It restarts only when its set or level has changed."""
        level = shown.levels[selected - 1].id
        sets: dict[Any, Pack] = {found.variant or found.id: found for found in self._shown.values()}
        sets = self.tuning.before | sets
        if self._game is None:
            self._game = Game(sets, level=level, sandbox=True)
        elif self._playing != (shown, selected):
            self._game.load(sets, level)
        self._playing = (shown, selected)
        return self._game


def _cliff_text(steep: Sequence[Cliff]) -> str:
    first, *others = steep
    also = f" (and at {levels_text([cliff.number for cliff in others])})" if others else ""
    return f"A cliff at level {first.number}: {first}{also}"
