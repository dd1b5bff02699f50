"""Playing one board for stars, and its victory card, wherever the board comes from."""

from abc import abstractmethod
from functools import lru_cache
from typing import Self, TypeVar

from lightsout import Board, Rules
from lightsout.formats.links import board_link, can_share
from lightsout.formats.short_code import board_code
from lightsout.i18n import N_, _, level_text, ngettext, number, pgettext
from lightsout.packs import VARIANTS, Level, Pack
from lightsout.scoring import MAX_STARS
from lightsout.ui.components import parts
from lightsout.ui.components.board import attempt_board, attempt_tools
from lightsout.ui.components.icons import icon
from lightsout.ui.components.rules import rule_lesson, rule_news, rule_picture, rule_sentences
from lightsout.ui.modes.level import LAST_PACK, LAST_SET, BoardTable, find_level, sent_code
from lightsout.ui.runtime.markup import Content, Html, action, button, foreseen, tag
from lightsout.ui.screens.learn.coach import CoachedScreen
from lightsout.ui.screens.screen import Link, shows_ending
from lightsout.ui.state.session import Declined, Session

T = TypeVar("T", bound=BoardTable)

_AFTER_REVIEW = N_("For ten minutes after a review, a replay earns at most two stars.")
_SHORTER_WAY = N_("There is a shorter way. Can you find it?")
_LONGEST_TITLE = 30  # characters of a pack's, which leaves a phone room for the level's number


@lru_cache(maxsize=8)
def _code_of(board: Board) -> str:
    """Empty where the game would refuse the board's code."""
    return board_code(board) if can_share(board) else ""


class BoardScreen(CoachedScreen[T]):
    """A subclass says what the board is called. `back` leads to where it was chosen."""

    back_label, won_title = N_("Back"), N_("Solved!")
    _rules_before: Rules | None = None  # of the level before this one

    def __init__(self, table: T, link: Link, back: Link) -> None:
        super().__init__(table)
        self.link, self._back = link, self.to(**back)
        self._shows_rule = not table.level.is_classic

    @abstractmethod
    def _title(self) -> str:
        """The heading over the board."""

    def _title_for_friends(self) -> str:
        return self.attempt.start.rules.layout.title

    def _next_button(self) -> Html | None:
        return None

    def _beside_back(self) -> Html | None:
        return self._next_button() if self.is_over else None

    def _link_to_share(self) -> Link:
        return board_link(self.attempt.start)

    def _link_button(self) -> Html | None:
        return self.link_button(self._link_to_share(), _code_of(self.attempt.start))

    def _note(self) -> str:
        return _(_AFTER_REVIEW) if self.in_play and self.table.follows_review else ""

    def _briefing(self) -> Html:
        """The figures, and under them the rule, unless the level is a classic one."""
        rules, opener = self.attempt.start.rules, None
        reach = pgettext("stars", "earned") if self.is_over else pgettext("stars", "within reach")
        stars = parts.star_row(self.table.stars), tag("span.spoken", reach)
        stats = (
            tag("span.stat", parts.moves_text(self.attempt.clicks)),
            tag("span.stat", stars, title=_("Stars still within reach")),
            tag("span.stat", parts.par_text(self.table.par)),
        )
        if self._shows_rule:
            news, does = rule_news(rules, self._rules_before or rules), action(self.open, "rule")
            rule = rule_picture(rules), tag("span", news or rule_sentences(rules)[0]), icon("help")
            opener = button(".rule", does, rule, aria_haspopup="dialog", data_changed=bool(news))
        text = parts.impasse_text(self.attempt.impasse) or self._note()
        note = tag("p.level-note", text, role="status") if text else None
        return tag("div.level-brief", tag("div.stats", stats), opener, note)

    def render(self) -> Html:
        corner = self._method_button(), self.sound_button()
        beside = self._beside_back() or self.save_status()
        # Only where a reset or a hint costs something is there a question.
        reset, hint = self.asking("reset", self.restart), self.asking("hint", self.hint)
        return tag(
            "div.play",
            parts.header(tag("bdi", self._title()), self._link_button(), corner),
            self._offer(),
            self._briefing(),
            attempt_board(self.attempt, self.play, self._top_presses()),
            attempt_tools(self.attempt, self.play, reset, hint.run),
            parts.footer(_(self.back_label), foreseen(self._back), beside),
            data_key=self._level.id,
        )

    def _card(self) -> Html | None:
        if self.opened != "rule":
            return super()._card()
        taught = rule_lesson(self.attempt.start, self.session.palette)
        done = tag("div.dialog-buttons", self.got_it_button())
        return parts.dialog(".question", _("How to Play"), taught, done)

    def _ending_card(self) -> Html:
        earned, tip, remark = self.table.stars, self._stars_button(), self._remark()
        ways_on = tip, self._next_button(), self._review_button()
        # Translators: play the same board again.
        replay = button(".button", action(self.restart), icon("reset"), _("Replay"))
        back = button(".button", self._back, _(self.back_label))
        return parts.dialog(
            ".victory",
            _(self.won_title),
            parts.star_row(earned, ".reveal"),
            parts.figures(self._figures()),
            None if tip and remark == _(_SHORTER_WAY) else tag("p.remark", remark),
            tag("div.dialog-buttons", ways_on, replay, back),
            self.save_status(),
            self._result_button(),
            self.close_cross(),
            behind=parts.confetti() if earned == MAX_STARS else None,
        )

    def _result_button(self) -> Html | None:
        """It links to the board itself if it can, as a friend may not have unlocked its level."""
        earned, code = self.table.stars, _code_of(self.attempt.start)
        link = board_link(self.attempt.start) if code else self._link_to_share()
        return self.result_button(
            f"{_('Lights Out')} · {self._title_for_friends()}",
            " ".join(["★" * earned + "☆" * (MAX_STARS - earned), *"💡" * self.attempt.hints]),
            f"{parts.moves_text(self.attempt.clicks)} · {parts.par_text(self.table.par)}",
            self.invitation(link, code),
        )

    def _figures(self) -> dict[str, Content]:
        level = self._level
        points = {_("Points"): level.points(self.table.stars)} if level.is_classic else {}
        # Translators: they head two numbers: the moves made, and the fewest possible.
        return {_("Moves"): number(self.attempt.clicks), _("Optimal"): self.table.par, **points}

    def _remark(self) -> str:
        if self.attempt.reviewed:
            return _(_AFTER_REVIEW)
        if self.attempt.hints:
            return _("Solve it without hints for three stars.")
        if self.attempt.clicks == self.table.par:
            return _("Perfect: it cannot be done in fewer moves.")
        return _(_SHORTER_WAY)


class LevelScreen(BoardScreen[BoardTable]):
    """A level of a classic set or of a pack."""

    back_label, won_title = N_("Back to Levels"), N_("Level Complete!")

    def __init__(self, table: BoardTable, pack: Pack) -> None:
        back = {"pack": pack.id, "tab": str(table.level.number)}
        if pack.variant:
            back = {"screen": "levels", "tab": pack.id}
        super().__init__(table, {"level": table.level.id}, back)
        self._set, self.depth = pack, 2 if pack.variant else 3
        self._rules_before = pack.levels[max(table.level.number - 2, 0)].board.rules

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Self:
        if not (found := find_level(session, link["level"].strip().lower())):
            raise Declined(lambda: _("That link leads to no level of this game."))
        pack, level = found
        if not session.can_play(pack.variant):
            raise Declined(lambda: parts.unlock_text("level link"))
        return cls(BoardTable(session, level, pack, ending=shows_ending(link)), pack)

    def _link_to_share(self) -> Link:
        """A friend's game does not have a pack that came as a code."""
        code = sent_code(self.session, self._set.id)
        return {"pack": code} if code else self.link

    def resume(self) -> None:
        self.session.storage.put(LAST_SET if self._set.variant else LAST_PACK, self._set.id)

    def _later_levels(self) -> list[Level]:
        """After a classic set's last level come those of the next sets that are open."""
        session, own = self.session, self._set.variant
        later = list(self._set.levels[self._level.number :])
        for variant in VARIANTS[VARIANTS.index(own) + 1 :] if own in VARIANTS else ():
            if not later and variant in session.sets and session.can_play(variant):
                later += session.sets[variant].levels
        return later

    def next_level(self) -> None:
        """A pack's level opens on its rule, if no earlier level has needed all that it says."""
        level = self._later_levels()[0]
        earlier = {each.board.rules for each in self._set.levels[: self._level.number]}
        known = {sentence for rules in earlier for sentence in rule_sentences(rules)}
        is_known = self._set.variant or known.issuperset(rule_sentences(level.board.rules))
        self.go(level=level.id, dialog="" if is_known else "rule")

    def _next_button(self) -> Html | None:
        does = action(self.next_level)
        return parts.onward_button(does, _("Next Level")) if self._later_levels() else None

    def _title(self) -> str:
        if self._set.variant:
            # Translators: such as "5×5 2-State - Level 7". The lights have 2 or 3 states.
            title = _("{size}×{size} {states}-State - Level {number}")
            return title.format(**self._level.variant._asdict(), number=self._level.number)
        pack = level_text(self._set.title)
        if len(pack) > _LONGEST_TITLE:
            pack = pack[:_LONGEST_TITLE].rstrip() + "…"
        return _("{pack} - Level {number}").format(pack=pack, number=self._level.number)

    _title_for_friends = _title

    def _remark(self) -> str:
        before = self.table.note and self.table.note.before
        if before and before.was_locked and self.session.is_unlocked:
            return _("You unlocked 5×5, 6×6, 3-state lights, packs and races!")
        if not before or before.stars <= self.table.stars:
            return super()._remark()
        best = before.stars
        if not self._level.is_classic:
            said = ngettext("Your best of {n} star stands.", "Your best of {n} stars stands.", best)
            return said.format(n=best)
        points = self._level.points(best)
        return ngettext(
            "Your best of {points} point stands.", "Your best of {points} points stands.", points
        ).format(points=points)
