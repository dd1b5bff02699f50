"""Playing a level of a classic set or of a pack."""

from typing import Self

from lightsout.i18n import _, level_text, ngettext
from lightsout.packs import VARIANTS, Level
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.rules import Rules
from lightsout.ui.components.icons import icon
from lightsout.ui.components.lesson import rule_sentences
from lightsout.ui.modes.level import (
    LevelTable,
    can_play,
    find_level,
    remember_pack,
    remember_set,
)
from lightsout.ui.runtime.markup import Content, Html, action, button
from lightsout.ui.screens.board import BoardScreen
from lightsout.ui.screens.screen import Link
from lightsout.ui.screens.table import shows_ending
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.sent_packs import sent_code
from lightsout.ui.state.session import Session

_LONGEST_TITLE = 30  # characters of a pack's, which leaves a phone room for the level's number


def _why_locked() -> str:
    return ngettext(
        "That level is locked. Complete {n} level in 4×4 to open it.",
        "That level is locked. Complete {n} levels in 4×4 to open it.",
        LEVELS_TO_UNLOCK,
    ).format(n=LEVELS_TO_UNLOCK)


class LevelScreen(BoardScreen[LevelTable]):
    def __init__(
        self, session: Session, level: Level, from_previous: bool = False, *, ending: bool = False
    ) -> None:
        super().__init__(LevelTable(session, level, ending=ending))
        self._set, self._in_pack = self.table.pack, self.table.mode == "pack"
        self.depth = 3 if self._in_pack else 2
        if from_previous and self._brings_a_rule():
            self.open("rule")

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Self:
        if not (level := find_level(session, link["level"].strip().lower())):
            raise Declined(lambda: _("That link leads to no level of this game."))
        if not can_play(session, level):
            raise Declined(_why_locked)
        return cls(session, level, ending=shows_ending(link))

    @property
    def link(self) -> Link:
        return {"level": self._level.id}

    def _link_to_share(self) -> Link:
        """A friend's game does not have a pack that came as a code."""
        code = sent_code(self.session, self._set.id)
        return {"pack": code} if code else super()._link_to_share()

    def resume(self) -> None:
        if self._in_pack:
            remember_pack(self.session, self._set.id)
        else:
            remember_set(self.session, self._level.variant)

    def back(self) -> None:
        if self._in_pack:
            self.session.go("pack", self._set.id, self._level.number)
        else:
            self.session.go("levels", self._set.variant)

    def next_level(self) -> None:
        self.session.go("level", self._next(), self._in_pack)

    def _rules_before(self) -> Rules:
        return self._set.levels[max(self._level.number - 2, 0)].board.rules

    def _brings_a_rule(self) -> bool:
        """Whether there is something to say of it that no earlier level of its pack needed."""
        earlier = {level.board.rules for level in self._set.levels[: self._level.number - 1]}
        known = {sentence for rules in earlier for sentence in rule_sentences(rules)}
        return not known.issuperset(rule_sentences(self._level.board.rules))

    def _next(self) -> Level | None:
        """After a classic set's last level comes the first of the next set that is open."""
        session, level, own = self.session, self._level, self._set.variant
        later = list(self._set.levels)
        for variant in VARIANTS[VARIANTS.index(own) + 1 :] if own in VARIANTS else ():
            if variant in session.sets and session.can_play(variant):
                later += session.sets[variant].levels
        return later[level.number] if level.number < len(later) else None

    def _title(self) -> str:
        number = self._level.number
        if self._in_pack:
            pack = level_text(self._set.title)
            if len(pack) > _LONGEST_TITLE:
                pack = pack[:_LONGEST_TITLE].rstrip() + "…"
            return _("{pack} - Level {number}").format(pack=pack, number=number)
        # Translators: such as "5×5 2-State - Level 7". The lights have 2 or 3 states.
        title = _("{size}×{size} {states}-State - Level {number}")
        return title.format(**self._level.variant._asdict(), number=number)

    def _title_for_friends(self) -> str:
        return self._title()

    def _back_label(self) -> str:
        return _("Back to Levels")

    def _won_title(self) -> str:
        return _("Level Complete!")

    def _next_button(self) -> Html | None:
        if not self._next():
            return None
        return button(
            ".button.primary",
            action(self.next_level),
            _("Next Level"),
            icon("next"),
            data_focus=True,
        )

    def _figures(self, earned: int) -> dict[str, Content]:
        points = {_("Points"): self._level.points(earned)} if self._level.is_classic else {}
        return super()._figures(earned) | points

    def _remark(self, earned: int) -> str:
        session, before = self.session, self.table.before_win
        best = before.stars if before else 0
        if before and before.was_locked and session.is_unlocked:
            return _("You unlocked 5×5, 6×6, 3-state lights, packs and races!")
        if earned < best and not self._level.is_classic:
            return ngettext(
                "Your best of {n} star stands.", "Your best of {n} stars stands.", best
            ).format(n=best)
        if earned < best:
            points = self._level.points(best)
            return ngettext(
                "Your best of {points} point stands.",
                "Your best of {points} points stands.",
                points,
            ).format(points=points)
        return super()._remark(earned)
