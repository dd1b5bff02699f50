"""Choosing a grid, a number of states and a level."""

from lightsout.i18n import _, ngettext
from lightsout.packs import SIZES, TIERS, VARIANTS, Level, Variant
from lightsout.play.progress import LEVELS_TO_UNLOCK, STARTER
from lightsout.scoring import MAX_STARS
from lightsout.ui.components import parts
from lightsout.ui.components.icons import icon
from lightsout.ui.modes.level import LAST_SET
from lightsout.ui.runtime.markup import Action, Html, button, flag, foreseen, tag
from lightsout.ui.screens.screen import Screen
from lightsout.ui.state.session import Declined


class LevelSelectScreen(Screen):
    name = "levels"
    _chosen: Variant | None = None

    @property
    def _variant(self) -> Variant:
        """Not fixed on entry, since a slow save may yet unlock the set that was last played."""
        session, name = self.session, self.session.storage.get(LAST_SET, str)
        last = (v for v in session.sets if v.name == name and session.can_play(v))
        return self._chosen or next(last, STARTER)

    @property
    def tab(self) -> str:
        return self._variant.name

    def show_tab(self, name: str) -> None:
        if variant := next((v for v in (*VARIANTS, *self.session.sets) if v.name == name), None):
            if not self.session.can_play(variant):
                raise Declined(lambda: parts.unlock_text("grids"))
            self._chosen = variant
            self.session.storage.put(LAST_SET, name)

    def render(self) -> Html:
        session, (size, states) = self.session, self._variant
        levels = session.sets[self._variant].levels if self._variant in session.sets else ()
        upcoming = next((n.number for n in levels if not session.progress.stars(n.id)), 1)
        sizes = (self._choice(Variant(n, states), f"{n}×{n}", "tab") for n in SIZES)
        # Translators: how many states each light has, 2 or 3.
        counts = (self._choice(Variant(size, n), _("{n}-state").format(n=n), None) for n in (2, 3))
        tiles = (self._level_button(level, level.number == upcoming) for level in levels)
        legend = (tag("li", tag("i.tier-mark"), parts.tier_name(t), data_tier=t) for t in TIERS)
        return tag(
            "div.select",
            self.header(_("Select Level"), self.sound_button(), foreseen(self.to())),
            tag(
                "div.select-controls",
                tag("div.segments", sizes, role="tablist", aria_label=_("Grid size")),
                tag("div.segments", counts, role="group", aria_label=_("Light states")),
                self._standing(len(levels)),
            ),
            tag("div.levels", tiles, data_columns=6),
            tag("ul.legend", legend),
        )

    def _choice(self, variant: Variant, label: str, role: str | None) -> Html:
        is_open, chosen = self.session.can_play(variant), flag(variant == self._variant)
        kept = variant.size if role else variant.states  # in the key, as the other choice changes
        return button(
            ".segment",
            Action(f"choose:{kept}", lambda: self.show_tab(variant.name)),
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
        if not self.session.is_unlocked:
            done = LEVELS_TO_UNLOCK - progress.levels_to_unlock
            return parts.standing(parts.unlock_text("grids"), done, LEVELS_TO_UNLOCK)
        stars = progress.stars_in(self._variant)
        tally = parts.tally_text(sum(stars), MAX_STARS * count)
        return parts.standing(tally, sum(map(bool, stars)), count)

    def _level_button(self, level: Level, is_upcoming: bool) -> Html:
        stars, most = self.session.progress.stars(level.id), level.points(MAX_STARS)
        won = ngettext(
            "Level {number}, {tier}, completed, {stars}, {points} of {most} point",
            "Level {number}, {tier}, completed, {stars}, {points} of {most} points",
            most,
        )
        waiting = ngettext(
            "Level {number}, {tier}, not completed, up to {most} point",
            "Level {number}, {tier}, not completed, up to {most} points",
            most,
        )
        tier, points = parts.tier_name(level.tier), level.points(stars)
        name = (won if stars else waiting).format(
            number=level.number, tier=tier, stars=parts.stars_text(stars), points=points, most=most
        )
        return parts.level_tile(
            level.number,
            stars,
            foreseen(self.to(level=level.id), is_likely=is_upcoming),
            tag("i.tier-mark"),
            # Translators: short for points, on a tile with room for about seven characters.
            tag("span.level-points", _("{points} pts").format(points=points or most)),
            aria_label=name,
            data_tier=level.tier,
            data_focus=is_upcoming,
        )
