"""The curve tuner: sliders and a hand's ordering in, a chart and boards out."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from lightsout.design.building.checks import RECENT, cliffs, strays
from lightsout.design.building.saving import Change
from lightsout.design.building.source import PackSource
from lightsout.design.style import ACCENT
from lightsout.design.widgets import parts
from lightsout.design.widgets import tuner_panels as panels
from lightsout.design.widgets.chart import NOVICE, TAUGHT, SetChart, colour_of
from lightsout.design.widgets.controls import Field, setter
from lightsout.design.widgets.pack_tool import PackTool, copy_link_command, measure_titles
from lightsout.design.widgets.parts import GAP, chased, command, levels_text, toggle, without_key
from lightsout.design.widgets.tool import View
from lightsout.design.words import counted, rules_text
from lightsout.errors import InputError
from lightsout.packs import Level, Pack, Variant
from lightsout.ui.runtime.markup import Content, Html, action, button, flag, tag

if TYPE_CHECKING:
    from lightsout.design.widgets.log_tabs import LogTabs
    from lightsout.ui import Game

Errand: TypeAlias = Literal["move", "swap"]

_LOG_TABS = ("Playtests", "Forecast and proposal", "Calibrate")
_PROMPTS: dict[Errand, str] = {
    "move": "Click the place that level {} should take",
    "swap": "Click the level to swap with level {}",
}


class Tuner(PackTool):
    """Retunes and sequences the classic sets and the packs of a `levels` folder.

    It opens on `pack`, on the form for a `new_pack`, or else on a classic set. Only Save changes
    `levels`. `logs` is a folder of playtest logs, from the workspace's top.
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
        super().__init__(folder)
        first = self.tuning.opened(pack or Variant(size, states))
        if str(level) not in map(str, range(1, len(first.levels) + 1)):
            raise InputError(f"levels are numbered 1 to {len(first.levels)}, not {level!r}")
        self._id, self._tab = first.id, "level"
        self._go_to(int(level))
        self._errand: Errand | None = None  # what the next click on a level will do
        self._built: dict[str, Pack] = {}  # each set as it last could be built
        self._plotted, self._beside = "", TAUGHT  # until chosen, the first is the curve's aim
        self._game: Game | None = None
        self._playing: tuple[Pack, int] | None = None
        if logs:
            self._log_tabs.read(logs)
        self.form.is_open = new_pack
        self.redraw()

    @cached_property
    def _log_tabs(self) -> "LogTabs":
        """Imported here, since pandas and matplotlib would double the time that the tuner takes."""
        from lightsout.design.widgets.log_tabs import LogTabs

        return LogTabs(self, self._select)

    def open_drafted(self, pack_id: str) -> None:
        self._open(pack_id)
        self._go_to(1)

    def write(self) -> list[Path]:
        new = [each.id for each in self.tuning.preview() if each.after and not each.before]
        written = super().write()
        self._tab = "send" if self._id in new else self._tab
        return written

    def _open(self, set_id: str) -> None:
        self._id, self._errand, self._plotted = set_id, None, ""

    def _go_to(self, number: int) -> None:
        self._selected = self._on_page = number

    def _select(self, number: int) -> str | None:
        self._tab = self._tab if self._tab in ("play", *_LOG_TABS) else "level"
        errand, self._errand, origin = self._errand, None, self._selected
        if errand and number != origin:
            return (self._move if errand == "move" else self._swap)(origin, number)
        self._go_to(number)
        return None

    def _begin(self, errand: Errand) -> None:
        self._errand = None if errand == self._errand else errand

    def _move(self, origin: int, to: int) -> str:
        self.tuning.move(self._id, origin, to)
        self._go_to(to)
        return f"Moved level {origin} to {to}. Not saved yet"

    def _swap(self, origin: int, other: int) -> str:
        self.tuning.swap(self._id, origin, other)
        self._go_to(other)
        return f"Swapped levels {origin} and {other}. Not saved yet"

    def _insert(self, number: int) -> str:
        self.tuning.insert(self._id, number)
        self._go_to(number)
        return f"Inserted a new level {number}. Not saved yet"

    def _delete(self, level_id: str) -> str:
        self.tuning.delete(self._id, level_id)
        return f"Deleted level {self._selected}. Undo brings it back"

    def _mark(self, number: int, *, breather: bool) -> str:
        self.tuning.mark_breather(self._id, number, breather)
        state = "now a breather" if breather else "no longer a breather"
        if breather and number in self.tuning.pins(self._id):
            state += ", and keeps its pinned board"
        return f"Level {number} is {state}. Not saved yet"

    def _toggle_pin(self, number: int) -> None:
        """This works while the set cannot be built too, since a pin may be the cause."""
        source, level = self.tuning.source(self._id), self._built[self._id].levels[number - 1]
        self.tuning.put(source.with_pin(number, None if number in source.pins else level.board))

    def _set_text(self, set_id: str, name: str, text: str) -> None:
        self.tuning.set_text(set_id, **{name: text})

    def _rebuild(self, set_id: str) -> str:
        self.tuning.rebuild(set_id)
        count = len(self.tuning.changes(self.tuning.after(set_id)))
        return f"Chose the boards afresh from the source: {count} changed. Not saved yet"

    def _delete_pack(self, set_id: str) -> str:
        title = self.tuning.source(set_id).title
        self.tuning.delete_pack(set_id)
        return f"Deleted the pack {title}. Its files go when you save, and Undo brings it back"

    def view(self) -> View:
        tuning, titles = self.tuning, self.titles()
        if self._id not in titles:  # it was deleted, or its making was undone
            self.open_drafted(next(iter(titles)))
        chooser = Field("Open", self._open, hide_label=True).select(self._id, titles)
        new_pack = command("New pack", action(self.form.start_pack))
        try:
            return self._open_set()._replace(choices=chooser, commands=new_pack)
        except InputError as error:  # it was never built, or aims at a measure that has gone
            body = tag("div.wb-drawer.wb-row", self._set_commands(tuning.source(self._id)))
            return View(body, ("problem", without_key(error)), chooser, new_pack, can_save=False)

    def _open_set(self) -> View:
        tuning = self.tuning
        try:
            shown = self._built[self._id] = tuning.after(self._id)
            problem, is_stale = self.obstacle(), False
        except InputError as error:
            problem, is_stale = without_key(error), True
            try:
                shown = self._built.setdefault(self._id, tuning.opened(self._id))
            except InputError:
                raise error from None
        source, count = tuning.source(self._id), len(shown.levels)
        changes = {each.after.number: each for each in tuning.changes(shown) if each.after}
        self._selected = min(self._selected, count)
        page = parts.page_of(min(self._on_page, count), count)
        # A cliff on the page's first level shows only against the levels before the page.
        leading_up = shown.levels[max(0, page[0] - 1 - RECENT) : page[-1]]
        marked = [replace(v, breather=v.number in source.breathers) for v in leading_up]
        steep = {n: why for n, why in cliffs(marked, tuning.draft.weights).items() if n in page}
        levels = marked[-len(page) :]
        tabs = {"level": f"Level {self._selected}", "changes": f"Before and after ({len(changes)})"}
        tabs |= {"stars": "Stars", "play": "Play"} | ({} if shown.variant else {"send": "Send"})
        tabs |= {name: name for name in _LOG_TABS}
        self._tab = self._tab if self._tab in tabs else "level"
        body = tag(
            "div.wb-tuner",
            self._chart(source, levels, steep),
            tag("div.wb-row.wb-sequencer", self._sequencing(source, shown, page)),
            tag("div.wb-tiers", self._columns(source, shown, levels, changes)),
            parts.tabs(setter(self, "_tab"), tabs, self._tab, self._drawer(shown, levels, changes)),
            data_stale=is_stale,
        )
        advice = self._summary(shown, list(changes), page, steep)
        return View(body, ("problem", problem) if problem else advice, can_save=not problem)

    def _summary(
        self, shown: Pack, changed: list[int], page: range, steep: dict[int, str]
    ) -> tuple[parts.Tone, str]:
        if self._errand:
            return "caution", _PROMPTS[self._errand].format(self._selected)
        cautions = list(self._cautions(shown, page, steep))
        state = "All is saved" if self.tuning.is_saved else "Not saved yet"
        if changed:
            state = f"{counted(len(changed), 'board')} changed: {levels_text(changed)}. {state}"
        elif self.tuning.is_saved:
            hands = ", pin a board or move a slider" * bool(self.tuning.source(shown.id).stretches)
            state = f"Click a level{hands}. Details and playtests are below"
        else:
            state = f"No board of this set has changed. {state}"
        return "caution" if cautions else "plain", ". ".join([*cautions, state])

    def _cautions(self, shown: Pack, page: range, steep: dict[int, str]) -> Iterator[str]:
        if steep:
            first, *others = steep
            also = f" (and at {levels_text(others)})" if others else ""
            yield f"A cliff at level {first}: {steep[first]}{also}"
        harder, easier = strays(self.tuning.draft, shown, page)
        if harder or easier:
            numbers, way, cure = (harder, "easy", "lower") if harder else (easier, "hard", "raise")
            yield (
                f"No board {way} enough for the curve was found for {levels_text(numbers)}: "
                f"{cure} the par there too, or Rebuild if the player model has changed"
            )
        hardest = [v for v in shown.levels[2 * len(shown.levels) // 3 :] if v.number in page]
        if fallen := chased(hardest, shown.thresholds):
            yield f"Late in the set, one chase earns three stars on {levels_text(fallen)}"

    def _set_commands(self, source: PackSource) -> Iterator[Html]:
        yield tag("small", f"{counted(len(source.slots), 'level')}, {rules_text(source.rules)}")
        yield command("Rebuild", action(self._rebuild, source.id), once=True)
        if not source.variant:
            if source.stretches:  # with no curve, nothing could give boards under other rules
                yield command("Rules…", action(self.form.change_rules, source.id), once=True)
            yield command("Delete pack", action(self._delete_pack, source.id), once=True)

    def _chart(self, source: PackSource, levels: list[Level], steep: dict[int, str]) -> Content:
        aimed = (s.curve.aim for s in source.stretches if self._selected in source.numbers(s))
        titles = measure_titles()
        if self._plotted not in titles:
            self._plotted = next((name for name in aimed if name in titles), NOVICE)
        self._beside = self._beside if self._beside in titles else TAUGHT
        first = Field("Plot", setter(self, "_plotted")).select(self._plotted, titles)
        second = Field("beside", setter(self, "_beside")).select(self._beside, titles)
        before = self.tuning.opened(source.id).levels[levels[0].number - 1 : levels[-1].number]
        marks = self._selected, self._select, chased(levels, self._built[source.id].thresholds)
        weights = self.tuning.draft.weights
        chart = SetChart(source, before, levels, weights, *marks, steep, source.stretches)
        top = tag("div.wb-row.wb-plotted", self._set_commands(source), GAP, first, second)
        return top, chart.view(self._plotted, self._beside)

    def _sequencing(self, source: PackSource, shown: Pack, page: range) -> Iterator[Content]:
        number, count = self._selected, len(shown.levels)
        is_breather = number in source.breathers
        yield tag("b", f"Level {number}")
        yield toggle("Breather", action(self._mark, number, breather=not is_breather), is_breather)
        yield command("Earlier", action(self._move, number, number - 1), number > 1)
        yield command("Later", action(self._move, number, number + 1), number < count)
        yield toggle("Move to…", action(self._begin, "move"), self._errand == "move")
        yield toggle("Swap with…", action(self._begin, "swap"), self._errand == "swap")
        if not source.variant:
            insert, level = action(self._insert, number + 1), shown.levels[number - 1]
            yield command("Insert after", insert, bool(source.stretches), once=True)
            yield command("Delete", action(self._delete, level.id), count > 1, once=True)
        yield GAP, parts.pager(page, count, setter(self, "_on_page"))

    def _columns(
        self, source: PackSource, shown: Pack, levels: list[Level], changes: Mapping[int, Change]
    ) -> Content:
        """Each curve's boards over its sliders; or, if there is just one, beside them."""

        def card(level: Level) -> Html:
            n, pinned = level.number, level.number in source.pins
            tip = "Unpin" if pinned else "Pin: keep this board"
            does, name, down = action(self._toggle_pin, n), f"Pin level {n}", flag(pinned)
            pin = button(".wb-pin", does, parts.PIN, aria_pressed=down, aria_label=name, title=tip)
            state = action(self._select, n), n == self._selected, ", changed" * (n in changes)
            return parts.card(level, *state, pin if curves else None, data_changed=n in changes)

        def column(title: str, numbers: range, colour: str, form: Content) -> Html:
            top = tag("h3", f"{title} ", tag("small", levels_text(numbers)))
            cards = tag("div.wb-cards", (card(each) for each in levels if each.number in numbers))
            both, style = (tag("div.wb-preview", top, cards), tag("div", form)), f"--tier:{colour}"
            return tag("div.wb-tier", both, style=style, role="group", aria_label=title)

        plot = setter(self, "_plotted")
        curves = {
            each: panels.curve_form(self.tuning, shown, each, plot) for each in source.stretches
        }
        if len(curves) > 1:
            return [
                column(each.name.capitalize(), source.numbers(each), colour_of(each), form)
                for each, form in curves.items()
            ]
        texts = (
            Field(name.capitalize(), partial(self._set_text, source.id, name)).text(text)
            for name, text in (("title", source.title), ("description", source.description))
        )
        no_curve = parts.heading("No curve", "this pack is a list of boards")
        form = tag("h3", "Settings"), texts, curves.values() or no_curve
        return column(source.title, range(levels[0].number, levels[-1].number + 1), ACCENT, form)

    def _drawer(self, shown: Pack, levels: list[Level], changes: Mapping[int, Change]) -> Content:
        tuning, number, weights = self.tuning, self._selected, self.tuning.draft.weights
        match self._tab:
            case "level":
                text = "Unpin" if number in tuning.pins(shown.id) else "Pin"
                pin = command(text, action(self._toggle_pin, number))
                rules = action(self.form.change_rules, shown.id, number)
                commands = (
                    pin if tuning.source(shown.id).stretches else None,
                    command("Play it", action(setter(self, "_tab"), "play")),
                    copy_link_command(shown.levels[number - 1].board),
                    None if shown.variant else command("Its rules…", rules, once=True),
                )
                return panels.level_panel(shown, number, weights, commands)
            case "changes":
                on_page = [changes[level.number] for level in levels if level.number in changes]
                return panels.changes_panel(tuning, shown.id, on_page)
            case "stars":
                return panels.stars_panel(tuning, shown, levels)
            case "play":
                return parts.embed(self._loaded_game(shown))
            case "send":
                return self.sender.view(shown)
        return self._log_tabs.view(self._tab, shown, number)

    def _loaded_game(self, shown: Pack) -> "Game":
        """The real game on the draft. It restarts only when its set or level has changed."""
        from lightsout.ui import Game  # only now, so that the tuner opens sooner

        level, drafted = shown.levels[self._selected - 1].id, self.tuning.draft.packs
        classic = {pack.id: pack for pack in self.tuning.before.values()}
        sets = classic | {name: pack for name, pack in self._built.items() if name in drafted}
        if self._game is None:
            self._game = Game(sets, level=level, sandbox=True)
        elif self._playing != (shown, self._selected):
            self._game.load(sets, level)
        self._playing = shown, self._selected
        return self._game
