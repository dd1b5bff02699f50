"""Choosing a grid, a number of states and a level."""

from lightsout.i18n import _, ngettext
from lightsout.packs import SIZES, TIERS, VARIANTS, Level, Variant
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import (
    back_button,
    header,
    level_tile,
    standing,
    stars_text,
    tally_text,
    tier_name,
)
from lightsout.ui.modes.level import last_set, remember_set
from lightsout.ui.runtime.markup import Action, Html, action, button, flag, foreseen, tag
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.session import Session


class LevelSelectScreen(Screen):
    def __init__(self, session: Session, variant: Variant | None = None) -> None:
        super().__init__(session)
        self._chosen = variant

    @property
    def _variant(self) -> Variant:
        """Not fixed on entry, since a slow save may yet unlock the set that was last played."""
        return self._chosen or last_set(self.session)

    @property
    def link(self) -> Link:
        return {"screen": "levels"}

    @property
    def tab(self) -> str:
        return self._variant.name

    def show_tab(self, name: str) -> None:
        if not (variant := next((v for v in VARIANTS if v.name == name), None)):
            return
        if not self.session.can_play(variant):
            raise Declined(how_to_unlock)
        self.choose(*variant)

    def choose(self, size: int, states: int) -> None:
        self._chosen = Variant(size, states)
        remember_set(self.session, self._chosen)

    def open_level(self, number: int) -> None:
        self.session.go("level", self.session.sets[self._variant].levels[number - 1])

    def render(self) -> Html:
        session, (size, states) = self.session, self._variant
        levels = session.sets[self._variant].levels if self._variant in session.sets else ()
        upcoming = next((n.number for n in levels if not session.progress.stars(n.id)), 1)
        sizes = (self._choice(Variant(n, states), f"{n}×{n}", "tab") for n in SIZES)
        # Translators: how many states each light has, 2 or 3.
        counts = (self._choice(Variant(size, n), _("{n}-state").format(n=n), None) for n in (2, 3))
        legend = (tag("li", tag("i.tier-mark"), tier_name(tier), data_tier=tier) for tier in TIERS)
        return tag(
            "div.select",
            header(
                _("Select Level"),
                back_button(foreseen(action(session.go, "menu"))),
                sound_button(session),
            ),
            tag(
                "div.select-controls",
                tag("div.segments", sizes, role="tablist", aria_label=_("Grid size")),
                tag("div.segments", counts, role="group", aria_label=_("Light states")),
                self._standing(len(levels)),
            ),
            tag(
                "div.levels",
                (self._level_button(level, level.number == upcoming) for level in levels),
                data_columns=6,
            ),
            tag("ul.legend", legend),
        )

    def _choice(self, variant: Variant, label: str, role: str | None) -> Html:
        is_open, chosen = self.session.can_play(variant), flag(variant == self._variant)
        return button(
            ".segment",
            Action(
                f"choose:{variant.size if role else variant.states}",
                action(self.choose, *variant).run,
            ),
            None if is_open else icon("lock"),
            label,
            enabled=is_open,
            role=role,
            aria_selected=chosen if role else None,
            aria_pressed=None if role else chosen,
            aria_label=None if is_open else _("{name} (locked)").format(name=label),
        )

    def _standing(self, count: int) -> Html:
        progress = self.session.progress
        if self.session.is_unlocked:
            done, goal = progress.completed(self._variant), count
            stars = sum(progress.stars_in(self._variant))
            text = tally_text(stars, MAX_STARS * count)
        else:
            done, goal = LEVELS_TO_UNLOCK - progress.levels_to_unlock, LEVELS_TO_UNLOCK
            text = how_to_unlock()
        return standing(text, done, goal)

    def _level_button(self, level: Level, is_upcoming: bool) -> Html:
        stars = self.session.progress.stars(level.id)
        most = level.points(MAX_STARS)
        name = (
            ngettext(
                "Level {number}, {tier}, completed, {stars}, {points} of {most} point",
                "Level {number}, {tier}, completed, {stars}, {points} of {most} points",
                most,
            )
            if stars
            else ngettext(
                "Level {number}, {tier}, not completed, up to {most} point",
                "Level {number}, {tier}, not completed, up to {most} points",
                most,
            )
        ).format(
            number=level.number,
            tier=tier_name(level.tier),
            stars=stars_text(stars),
            points=level.points(stars),
            most=most,
        )
        return level_tile(
            level.number,
            stars,
            foreseen(action(self.open_level, level.number), is_likely=is_upcoming),
            tag("i.tier-mark"),
            # Translators: short for points, on a tile with room for about seven characters.
            tag("span.level-points", _("{points} pts").format(points=level.points(stars) or most)),
            aria_label=name,
            data_tier=level.tier,
            data_focus=is_upcoming,
        )


def how_to_unlock() -> str:
    return ngettext(
        "Complete {n} level in 4×4 to unlock other grids",
        "Complete {n} levels in 4×4 to unlock other grids",
        LEVELS_TO_UNLOCK,
    ).format(n=LEVELS_TO_UNLOCK)
