"""The curve tuner: sliders and a hand's ordering in, a chart and boards out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from lightsout.design.building.built import Change
from lightsout.design.building.checks import RECENT, Cliff, cliffs, strays
from lightsout.design.building.measures import MEASURES
from lightsout.design.building.source import PackSource, Stretch
from lightsout.design.style import ACCENT
from lightsout.design.widgets import tuner_views as views
from lightsout.design.widgets.chart import NOVICE, TAUGHT, Band, Marks, chart
from lightsout.design.widgets.curve_form import curve_form, measure_titles, reach_of, settings_for
from lightsout.design.widgets.pack_tool import PackTool
from lightsout.design.widgets.parts import (
    PAGE,
    Tone,
    card,
    chased,
    choices,
    command,
    heading,
    held,
    levels_text,
    page_of,
    pager,
    toggle,
    without_key,
)
from lightsout.design.widgets.sharing import copy_link_command
from lightsout.design.widgets.tool import View
from lightsout.design.words import counted, rules_text
from lightsout.errors import InputError
from lightsout.packs import Level, Pack, Variant
from lightsout.ui.runtime.markup import Content, Html, action, join, tag

if TYPE_CHECKING:
    from lightsout.design.widgets.playtest_tabs import LogTabs
    from lightsout.ui import Game

Errand: TypeAlias = Literal["move", "swap"]

_LOG_TABS = {
    "playtests": "Playtests",
    "forecast": "Forecast and proposal",
    "calibrate": "Calibrate",
}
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
            self._log_tabs.logs.read(logs)
        self.form.is_open = new_pack
        self.redraw()

    @cached_property
    def _log_tabs(self) -> "LogTabs":
        """Imported here, since pandas and matplotlib would double the time that the tuner takes."""
        from lightsout.design.widgets.playtest_tabs import LogTabs

        return LogTabs(self, self._select)

    def open_drafted(self, pack_id: str) -> None:
        self._open(pack_id)
        self._go_to(1)

    def write(self) -> list[Path]:
        written = super().write()
        if any(each.id == self._id and each.after and not each.before for each in self._previewed):
            self._tab = "send"
        return written

    def _open(self, set_id: str) -> None:
        self._id, self._errand, self._plotted = set_id, None, ""

    def _plot(self, measure: str) -> None:
        self._plotted = measure

    def _plot_beside(self, measure: str) -> None:
        self._beside = measure

    def _open_tab(self, name: str) -> None:
        self._tab = name

    def _go_to(self, number: int) -> None:
        self._selected = self._on_page = number

    def _turn_to(self, number: int) -> None:
        self._on_page = number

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
        pinned = source.with_pin(number, None if number in source.pins else level.board)
        self.tuning.change(self.tuning.draft.with_pack(pinned))

    def _keep_old(self, number: int) -> None:
        old = self._changes(self._built[self._id])[number].before
        if old:
            self.tuning.pin(number, old.board, self._id)

    def _retune(self, set_id: str, stretch_name: str, name: str, value: Any) -> None:
        source, built = self.tuning.source(set_id), self._built[set_id]
        stretch = next(each for each in source.stretches if each.name == stretch_name)
        levels = [level for level in built.levels if level.number in source.numbers(stretch)]
        settings = settings_for(name, value, levels, self.tuning.draft.weights)
        # Unlike `retune`, this lets a slider pass through curves that cannot be built.
        self.tuning.change(self.tuning.draft.with_pack(source.retuned(stretch_name, **settings)))
        self._plotted = next((each for each in MEASURES if each in settings), self._plotted)

    def _set_text(self, set_id: str, name: str, text: str) -> None:
        self.tuning.set_text(set_id, **{name: text})

    def _set_stars(self, pack_id: str | None, name: str, percent: int) -> None:
        """One threshold pushes the other along, since two stars cannot be the harder to earn."""
        old = (pack_id and self.tuning.source(pack_id).stars) or self.tuning.draft.stars
        three = percent if name == "three" else max(old.three, percent)
        two = percent if name == "two" else min(old.two, percent)
        self.tuning.set_stars(pack=pack_id, three=three, two=two)

    def _own_stars(self, pack_id: str, is_own: bool) -> None:
        if is_own:
            self.tuning.set_stars(pack=pack_id)
        else:
            self.tuning.share_stars(pack_id)

    def _rebuild(self, set_id: str) -> str:
        self.tuning.rebuild(set_id)
        count = len(self._changes(self.tuning.after(set_id)))
        return f"Chose the boards afresh from the source: {count} changed. Not saved yet"

    def _delete_pack(self, set_id: str) -> str:
        title = self.tuning.source(set_id).title
        self.tuning.delete_pack(set_id)
        return f"Deleted the pack {title}. Its files go when you save, and Undo brings it back"

    def _changes(self, shown: Pack) -> dict[int, Change]:
        return {each.after.number: each for each in self.tuning.changes(shown) if each.after}

    def desk(self) -> View:
        tuning, titles = self.tuning, self.titles()
        if self._id not in titles:  # it was deleted, or its making was undone
            self.open_drafted(next(iter(titles)))
        chooser = self.controls.select("Open", self._open, self._id, titles, hide_label=True)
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
        source, count, changes = tuning.source(self._id), len(shown.levels), self._changes(shown)
        self._selected = min(self._selected, count)
        page = page_of(min(self._on_page, count), count)
        # A cliff on the page's first level shows only against the levels before the page.
        leading_up = shown.levels[max(0, page[0] - 1 - RECENT) : page[-1]]
        marked = [replace(v, breather=v.number in source.breathers) for v in leading_up]
        steep = [each for each in cliffs(marked, tuning.draft.weights) if each.number in page]
        levels = marked[-len(page) :]
        body = tag(
            "div.wb-tuner",
            self._chart(source, levels, steep),
            tag("div.wb-row.wb-sequencer", self._sequencing(source, shown, page)),
            tag("div.wb-tiers", self._columns(source, levels, changes)),
            self._details(shown, levels, changes),
            data_stale=is_stale,
        )
        advice = self._summary(shown, list(changes), page, steep)
        return View(body, ("problem", problem) if problem else advice, can_save=not problem)

    def _summary(
        self, shown: Pack, changed: list[int], page: range, steep: Sequence[Cliff]
    ) -> tuple[Tone, str]:
        if self._errand:
            return "caution", _PROMPTS[self._errand].format(self._selected)
        cautions = [views.cliff_text(steep)] if steep else []
        harder, easier = strays(self.tuning.draft, shown, page)
        if harder or easier:
            numbers, way, cure = (harder, "easy", "lower") if harder else (easier, "hard", "raise")
            cautions.append(
                f"No board {way} enough for the curve was found for {levels_text(numbers)}: "
                f"{cure} the par there too, or Rebuild if the player model has changed"
            )
        hardest = [v for v in shown.levels[2 * len(shown.levels) // 3 :] if v.number in page]
        if fallen := chased(hardest, shown.thresholds):
            cautions.append(
                f"Late in the set, one chase earns three stars on {levels_text(fallen)}"
            )
        state = "All is saved" if self.tuning.is_saved else "Not saved yet"
        if changed:
            state = f"{counted(len(changed), 'board')} changed: {levels_text(changed)}. {state}"
        elif self.tuning.is_saved:
            hands = ", pin a board or move a slider" * bool(self.tuning.source(shown.id).stretches)
            state = f"Click a level{hands}. Details and playtests are below"
        else:
            state = f"No board of this set has changed. {state}"
        return "caution" if cautions else "plain", ". ".join([*cautions, state])

    def _set_commands(self, source: PackSource) -> Iterator[Html]:
        yield tag("small", f"{counted(len(source.slots), 'level')}, {rules_text(source.rules)}")
        yield command("Rebuild", action(self._rebuild, source.id), once=True)
        if not source.variant:
            if source.stretches:  # with no curve, nothing could give boards under other rules
                yield command("Rules…", action(self.form.change_rules, source.id), once=True)
            yield command("Delete pack", action(self._delete_pack, source.id), once=True)

    def _chart(self, source: PackSource, levels: list[Level], steep: list[Cliff]) -> Content:
        first, last, aims = levels[0].number, levels[-1].number, source.aims()
        bands = [
            Band(views.colour_of(stretch), {n: aims.get(n) for n in source.numbers(stretch)})
            for stretch in source.stretches
        ]
        aimed = (s.curve.aim for s in source.stretches if self._selected in source.numbers(s))
        titles = measure_titles()
        if self._plotted not in titles:
            self._plotted = next((name for name in aimed if name in titles), NOVICE)
        self._beside = self._beside if self._beside in titles else TAUGHT
        switch = (
            self.controls.select("Plot", self._plot, self._plotted, titles),
            self.controls.select("beside", self._plot_beside, self._beside, titles),
        )
        weights = self.tuning.draft.weights
        fallen = chased(levels, self._built[source.id].thresholds)
        before = self.tuning.opened(source.id).levels[first - 1 : last]
        marks = Marks(held(source), steep, self._selected, self._select, fallen)
        drawn = chart(before, levels, bands, marks, self._plotted, weights, self._beside)
        top = tag("div.wb-row.wb-plotted", self._set_commands(source), tag("span.wb-gap"), switch)
        return top, tag("div.wb-scroller", drawn)

    def _sequencing(self, source: PackSource, shown: Pack, page: range) -> Iterator[Html]:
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
        yield join(tag("span.wb-gap"), pager(page, count, self._turn_to))

    def _columns(
        self, source: PackSource, levels: list[Level], changes: Mapping[int, Change]
    ) -> Iterator[Html]:
        """Each curve's boards over its sliders; or, if there is just one, beside them."""

        def cards(numbers: Sequence[int]) -> Iterator[Html]:
            for level in (each for each in levels if each.number in numbers):
                n = level.number
                pin = views.pin_button(n, action(self._toggle_pin, n), n in source.pins)
                shown = action(self._select, n), n == self._selected, ", changed" * (n in changes)
                yield card(
                    level, *shown, pin if source.stretches else None, data_changed=n in changes
                )

        def sliders(stretch: Stretch) -> Content:
            retune = partial(self._retune, source.id, stretch.name)
            opened, aim = self.tuning.opened(source.id).levels[:PAGE], stretch.curve.aim
            reach = reach_of(aim, opened, self.tuning.draft.weights)
            return curve_form(self.controls, retune, stretch, source.rules, reach)

        if len(source.stretches) > 1:
            for stretch in source.stretches:
                numbers, colour = source.numbers(stretch), views.colour_of(stretch)
                title = stretch.name.capitalize(), levels_text(numbers)
                yield views.column(*title, colour, cards(numbers), sliders(stretch))
            return
        texts = (
            self.controls.text(name.capitalize(), partial(self._set_text, source.id, name), text)
            for name, text in (("title", source.title), ("description", source.description))
        )
        no_curve = heading("No curve", "this pack is a list of boards")
        form = tag("h3", "Settings"), texts, [sliders(s) for s in source.stretches] or no_curve
        numbers = range(levels[0].number, levels[-1].number + 1)
        yield views.column(source.title, levels_text(numbers), ACCENT, cards(numbers), form)

    def _details(self, shown: Pack, levels: list[Level], changes: Mapping[int, Change]) -> Content:
        tabs = {"level": f"Level {self._selected}", "changes": f"Before and after ({len(changes)})"}
        tabs |= {"stars": "Stars", "play": "Play"} | ({} if shown.variant else {"send": "Send"})
        tabs |= _LOG_TABS
        self._tab = self._tab if self._tab in tabs else "level"
        drawer = tag("div.wb-drawer", self._drawer(shown, levels, changes), data_key=self._tab)
        return choices("Details", self._open_tab, tabs, self._tab, "tabs"), drawer

    def _drawer(self, shown: Pack, levels: list[Level], changes: Mapping[int, Change]) -> Content:
        tuning, number, weights = self.tuning, self._selected, self.tuning.draft.weights
        match self._tab:
            case "level":
                text = "Unpin" if number in tuning.pins(shown.id) else "Pin"
                pin = command(text, action(self._toggle_pin, number))
                rules = action(self.form.change_rules, shown.id, number)
                commands = (
                    pin if tuning.source(shown.id).stretches else None,
                    command("Play it", action(self._open_tab, "play")),
                    copy_link_command(shown.levels[number - 1].board),
                    None if shown.variant else command("Its rules…", rules, once=True),
                )
                return views.level_panel(shown, number, weights, commands)
            case "changes":
                on_page = [changes[level.number] for level in levels if level.number in changes]
                return views.changes_panel(on_page, weights, self._keep_old)
            case "stars":
                earned = views.stars_panel(levels, shown.thresholds, weights)
                return self._star_controls(shown), earned
            case "play":
                return self.embed(self._loaded_game(shown))
            case "send":
                return self.sender.view(shown)
        return self._log_tabs.tabs[self._tab].view(shown, number)

    def _star_controls(self, shown: Pack) -> Iterator[Html]:
        own = self.tuning.source(shown.id).stars
        if not shown.variant:
            does = partial(self._own_stars, shown.id)
            yield self.controls.checkbox("This pack has its own thresholds", does, bool(own))
        change = partial(self._set_stars, shown.id if own else None)
        yield views.star_sliders(self.controls, change, own or self.tuning.draft.stars)
        if not own:
            yield tag(
                "small", "The classic sets share these, with every pack that has none of its own."
            )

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
