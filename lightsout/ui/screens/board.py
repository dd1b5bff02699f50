"""Playing one board for stars, and its victory card, wherever the board comes from."""

from abc import abstractmethod
from typing import TypeVar

from lightsout.i18n import N_, _, ngettext, number, pgettext
from lightsout.packs import Level
from lightsout.play.attempt import Attempt
from lightsout.rules import Rules
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.board_controls import attempt_board, attempt_tools, impasse_text
from lightsout.ui.components.chrome import link_button, sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.lesson import lesson, rule_news, rule_picture, rule_sentences
from lightsout.ui.components.parts import (
    close_cross,
    confetti,
    dialog,
    figures,
    footer,
    header,
    star_row,
)
from lightsout.ui.components.sharing import board_invitation, playable_code, result_button
from lightsout.ui.components.status import save_status
from lightsout.ui.modes.board import BoardTable
from lightsout.ui.runtime.markup import Content, Html, action, button, foreseen, tag
from lightsout.ui.screens.learn.coach import Coach
from lightsout.ui.screens.screen import ENDING, Link, Phase
from lightsout.ui.screens.table import WON, TableScreen
from lightsout.ui.state.learning import note_review
from lightsout.ui.state.themes import chosen_palette

T = TypeVar("T", bound=BoardTable)

_AFTER_REVIEW = N_("For ten minutes after a review, a replay earns at most two stars.")
_SHORTER_WAY = N_("There is a shorter way. Can you find it?")


class BoardScreen(TableScreen[T]):
    """A subclass says what the board is called, and where the buttons lead."""

    has_lasting_ending = False

    def __init__(self, table: T) -> None:
        super().__init__(table)
        self._coach = Coach(self, table, self.ask_to_reset)

    @abstractmethod
    def back(self) -> None:
        """Go to the screen that the board was chosen on."""

    @abstractmethod
    def _title(self) -> str:
        """The heading over the board."""

    def _back_label(self) -> str:
        return _("Back")

    def _won_title(self) -> str:
        return _("Solved!")

    def _next_button(self) -> Html | None:
        return None

    def _link_to_share(self) -> Link:
        return self.link

    def _link_button(self) -> Html | None:
        return link_button(self.session, self._link_to_share(), playable_code(self._level.board))

    @property
    def _level(self) -> Level:
        return self.table.level

    @property
    def attempt(self) -> Attempt:
        return self.table.play

    @property
    def tab(self) -> str:
        return "" if self.in_play or self.opened == ENDING else WON

    @property
    def phase(self) -> Phase:
        """A double tap that dismisses the offer of a lesson must not hit the button under it."""
        return (self._coach.is_offer_over,)

    def play(self, move: object) -> None:
        super().play(move)
        self._coach.notice_move(self.attempt)

    def hint(self) -> None:
        self.play(self.attempt.hint())

    def ask_to_reset(self) -> None:
        """Only where it costs something is there a question."""
        self.restart()

    def restart(self) -> None:
        self._coach.notice_reset(self.attempt)
        super().restart()

    def leave(self) -> None:
        super().leave()
        self._coach.notice_leaving()

    def won_attempts(self) -> list[Attempt]:
        return [self.attempt] if self.attempt.is_won else []

    def notice_review(self) -> None:
        note_review(self.session, self._level.id)

    def retry(self, attempt: Attempt) -> None:
        self._coach.notice_reset(self.attempt)
        self.table.restart(attempt)
        self.close()

    def _shows_rule(self) -> bool:
        return not self._level.is_classic

    def _rules_before(self) -> Rules:
        """Of the level before this one, or else its own."""
        return self._level.board.rules

    def _note(self) -> str:
        return _(_AFTER_REVIEW) if self.in_play and self.table.follows_review else ""

    def _tools(self) -> Html:
        return attempt_tools(self.attempt, self.play, self.ask_to_reset, self.hint)

    def _beside_back(self) -> Html | None:
        return self._next_button() if self.attempt.is_won else None

    def _briefing(self) -> Html:
        """The figures, and under them the rule, unless the level is a classic one."""
        level, attempt, rules = self._level, self.attempt, self._level.board.rules
        best = ngettext("Best: {count} move", "Best: {count} moves", level.optimal)
        reach = pgettext("stars", "earned") if attempt.is_won else pgettext("stars", "within reach")
        stats = tag(
            "div.stats",
            tag("span.stat", _("Moves: {count}").format(count=number(attempt.clicks))),
            tag(
                "span.stat",
                star_row(self.table.stars),
                tag("span.spoken", reach),
                title=_("Stars still within reach"),
            ),
            tag("span.stat", best.format(count=level.optimal)),
        )
        text = impasse_text(attempt) or self._note()
        note = tag("p.level-note", text, role="status") if text else None
        if not self._shows_rule():
            return tag("div.level-brief", stats, note)
        news = rule_news(rules, self._rules_before())
        rule = rule_picture(rules), tag("span", news or rule_sentences(rules)[0]), icon("help")
        does = action(self.open, "rule")
        opener = button(".rule", does, rule, aria_haspopup="dialog", data_changed=bool(news))
        return tag("div.level-brief", stats, opener, note)

    def render(self) -> Html:
        session, level = self.session, self._level
        return tag(
            "div.play",
            header(
                tag("bdi", self._title()),
                self._link_button(),
                (self._coach.method_button(), sound_button(session)),
            ),
            self._coach.offer(),
            self._briefing(),
            attempt_board(self.attempt, self.play, self._coach.top_presses()),
            self._tools(),
            footer(
                self._back_label(),
                foreseen(action(self.back)),
                self._beside_back() or save_status(session),
            ),
            data_key=level.id,
        )

    def _card(self) -> Html | None:
        if self.opened == "rule":
            done = button(
                ".button.primary", action(self.close), _("Got it"), aria_keyshortcuts="Escape"
            )
            taught = lesson(self._level.board, chosen_palette(self.session))
            return dialog(".question", _("How to Play"), taught, tag("div.dialog-buttons", done))
        return self._coach.card(self.opened)

    def _ending_card(self) -> Html:
        earned, tip = self.table.stars, self._coach.stars_button()
        remark = self._remark(earned)
        if tip and remark == _(_SHORTER_WAY):
            remark = ""
        return dialog(
            ".victory",
            self._won_title(),
            star_row(earned, ".reveal"),
            figures(self._figures(earned)),
            tag("p.remark", remark) if remark else None,
            tag(
                "div.dialog-buttons",
                tip,
                self._next_button(),
                self._review_button(),
                # Translators: play the same board again.
                button(".button", action(self.restart), icon("reset"), _("Replay")),
                button(".button", action(self.back), self._back_label()),
            ),
            save_status(self.session),
            result_button(self.session, *self._result_lines(earned)),
            close_cross(action(self.close)),
            behind=confetti() if earned == MAX_STARS else None,
        )

    def _result_lines(self, earned: int) -> list[str]:
        """The link is to the board itself, since a friend may not have unlocked its level."""
        level, attempt = self._level, self.attempt
        moves = _("Moves: {count}").format(count=number(attempt.clicks))
        best = ngettext("Best: {count} move", "Best: {count} moves", level.optimal)
        return [
            f"{_('Lights Out')} · {self._title_for_friends()}",
            " ".join(["★" * earned + "☆" * (MAX_STARS - earned), *"💡" * attempt.hints]),
            f"{moves} · {best.format(count=level.optimal)}",
            board_invitation(self.session, level.board, self._link_to_share()),
        ]

    def _title_for_friends(self) -> str:
        return self._level.board.rules.layout.title

    def _figures(self, earned: int) -> dict[str, Content]:
        # Translators: they head two numbers: the moves made, and the fewest possible.
        return {_("Moves"): number(self.attempt.clicks), _("Optimal"): self._level.optimal}

    def _remark(self, earned: int) -> str:
        if self.attempt.reviewed:
            return _(_AFTER_REVIEW)
        if self.attempt.hints:
            return _("Solve it without hints for three stars.")
        if self.attempt.clicks == self._level.optimal:
            return _("Perfect: it cannot be done in fewer moves.")
        return _(_SHORTER_WAY)
