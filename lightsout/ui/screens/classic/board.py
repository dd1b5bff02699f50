"""Playing one board for stars, and its victory card, wherever the board comes from."""

from abc import abstractmethod
from typing import Self

from lightsout.board import Board
from lightsout.formats.playlog import Mode
from lightsout.i18n import N_, _, ngettext, number, pgettext
from lightsout.packs import Level
from lightsout.play.attempt import Attempt
from lightsout.scoring import DEFAULT_THRESHOLDS, MAX_STARS, Thresholds, stars
from lightsout.ui.components.board_controls import BoardControls
from lightsout.ui.components.chrome import link_button, sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.lesson import lesson, rule_picture, rule_sentences
from lightsout.ui.components.parts import (
    confetti,
    dialog,
    figures,
    footer,
    header,
    icon_button,
    star_row,
)
from lightsout.ui.components.sharing import board_invitation, playable_code, result_button
from lightsout.ui.components.status import save_status
from lightsout.ui.runtime.markup import Content, Html, action, button, tag
from lightsout.ui.screens.learn.coach import Coach
from lightsout.ui.screens.screen import ENDING, Link, Screen
from lightsout.ui.state.learning import was_just_reviewed
from lightsout.ui.state.recorder import Recorder
from lightsout.ui.state.resume import (
    Standing,
    forget_attempt,
    load_attempt,
    load_win,
    save_attempt,
    save_win,
)
from lightsout.ui.state.session import Session
from lightsout.ui.state.themes import chosen_palette

WON = "won"  # the address's tab for a won board whose card is closed
_AFTER_REVIEW = N_("For ten minutes after a review, a replay earns at most two stars.")


class BoardScreen(Screen):
    """A subclass says what the board is called, what a win earns, and where the buttons lead."""

    depth = 2
    mode: Mode = "shared"  # in playtest logs

    def __init__(
        self, session: Session, level: Level, thresholds: Thresholds = DEFAULT_THRESHOLDS
    ) -> None:
        super().__init__(session)
        self._level, self._thresholds = level, thresholds
        attempt = load_attempt(session, level)
        recorder = Recorder(session, self.mode, level.id, level.board)
        self._controls = BoardControls(
            attempt,
            self._moved,
            self._resetting,
            recorder,
            lambda: was_just_reviewed(session, level.id),
        )
        self._coach = Coach(self, level)
        self._before_win: Standing | None = None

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

    def _award(self, earned: int) -> None:
        """Put a win into the save."""

    def _as_left(self, link: Link) -> Self:
        """Bring back the win that `link` was showing, if it was showing one."""
        is_over = link.get("dialog") == ENDING or link.get("tab") == WON
        if is_over and (win := load_win(self.session, self._level)):
            self._controls.attempt, self._before_win = win
        return self

    def open_review(self) -> None:
        self.session.go("review", self)

    def start_from(self, attempt: Attempt) -> None:
        """Put an attempt that is under way in place of the one on the table."""
        self._controls.reset()
        self._controls.attempt = attempt
        save_attempt(self.session, self._level, attempt)

    @property
    def level_id(self) -> str:
        return self._level.id

    @property
    def attempt(self) -> Attempt:
        return self._controls.attempt

    @property
    def board(self) -> Board:
        return self._controls.attempt.board

    @property
    def tab(self) -> str:
        return "" if self.in_play or self.opened == ENDING else WON

    @property
    def phase(self) -> int:
        """A double tap that dismisses the offer of a lesson must not hit the button under it."""
        return int(self._coach.is_offer_over)

    @property
    def in_play(self) -> bool:
        return not self._controls.attempt.is_won

    def leave(self) -> None:
        self._controls.leave()
        self._coach.notice_leaving()

    def _stars(self) -> int:
        """The stars still within reach; at the end, the stars earned."""
        moves, hints = self.attempt.fewest_clicks(), self.attempt.hints
        hints += self._controls.follows_review
        return stars(moves, self._level.optimal, hints, thresholds=self._thresholds)

    def _moved(self) -> None:
        session, attempt = self.session, self._controls.attempt
        self._coach.notice_move(attempt)
        if attempt.is_won:
            before = Standing(session.progress.stars(self._level.id), not session.is_unlocked)
            self._before_win, self.opened = before, ENDING
            self._award(self._stars())
            session.page.tell("sound", "win", self._stars())
            save_win(session, self._level, attempt, before)
        else:
            save_attempt(session, self._level, attempt)

    def _resetting(self) -> None:
        self._coach.notice_reset(self.attempt)
        if self.in_play:
            forget_attempt(self.session, self._level)
        self._before_win = None
        self.close()

    def _shows_rule(self) -> bool:
        return not self._level.is_classic

    def _note(self) -> str:
        return _(_AFTER_REVIEW) if self.in_play and self._controls.follows_review else ""

    def _tools(self) -> Html:
        return self._controls.tools()

    def _beside_back(self) -> Html | None:
        return self._next_button() if self.attempt.is_won else None

    def _briefing(self) -> Html:
        """The figures, and under them the rule, unless the level is a classic one."""
        level, attempt, rules = self._level, self._controls.attempt, self._level.board.rules
        best = ngettext("Best: {count} move", "Best: {count} moves", level.optimal)
        reach = pgettext("stars", "earned") if attempt.is_won else pgettext("stars", "within reach")
        stats = tag(
            "div.stats",
            tag("span.stat", _("Moves: {count}").format(count=number(attempt.clicks))),
            tag(
                "span.stat",
                star_row(self._stars()),
                tag("span.spoken", reach),
                title=_("Stars still within reach"),
            ),
            tag("span.stat", best.format(count=level.optimal)),
        )
        note = tag("p.level-note", text, role="status") if (text := self._note()) else None
        if not self._shows_rule():
            return tag("div.level-brief", stats, note)
        rule = rule_picture(rules), tag("span", rule_sentences(rules)[0]), icon("help")
        opener = button(".rule", action(self.open, "rule"), rule, aria_haspopup="dialog")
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
            self._controls.board(),
            self._tools(),
            footer(
                self._back_label(), action(self.back), self._beside_back() or save_status(session)
            ),
            data_key=level.id,
        )

    def dialog(self) -> Html | None:
        if self.opened == "method":
            return self._coach.method_dialog(self.attempt)
        if self.opened == "rule":
            done = button(
                ".button.primary", action(self.close), _("Got it"), aria_keyshortcuts="Escape"
            )
            taught = lesson(self._level.board, chosen_palette(self.session))
            return dialog(".question", _("How to Play"), taught, tag("div.dialog-buttons", done))
        if (before := self._before_win) is None or self.opened != ENDING:
            return None
        earned = self._stars()
        return dialog(
            ".victory",
            self._won_title(),
            star_row(earned, ".reveal"),
            figures(self._figures(earned)),
            tag("p.remark", self._remark(before, earned)),
            tag(
                "div.dialog-buttons",
                self._next_button(),
                button(".button", action(self.open_review), icon("chart"), _("Review")),
                # Translators: play the same board again.
                button(".button", action(self._controls.reset), icon("reset"), _("Replay")),
                button(".button", action(self.back), self._back_label()),
            ),
            save_status(self.session),
            result_button(self.session, *self._result_lines(earned)),
            icon_button("close", _("Close"), action(self.close), aria_keyshortcuts="Escape"),
            behind=confetti() if earned == MAX_STARS else None,
        )

    def _result_lines(self, earned: int) -> list[str]:
        """The link is to the board itself, since a friend may not have unlocked its level."""
        level, attempt = self._level, self._controls.attempt
        moves = _("Moves: {count}").format(count=number(attempt.clicks))
        best = ngettext("Best: {count} move", "Best: {count} moves", level.optimal)
        return [
            f"{_('Lights Out')} · {self._title_for_friends()}",
            " ".join(["★" * earned + "☆" * (MAX_STARS - earned), *"💡" * attempt.hints]),
            f"{moves} · {best.format(count=level.optimal)}",
            board_invitation(self.session, level.board, self._link_to_share()),
        ]

    def _title_for_friends(self) -> str:
        rules = self._level.board.rules
        return f"{rules.width}×{rules.height}"

    def _figures(self, earned: int) -> dict[str, Content]:
        # Translators: they head two numbers: the moves made, and the fewest possible.
        return {_("Moves"): number(self.attempt.clicks), _("Optimal"): self._level.optimal}

    def _remark(self, before: Standing, earned: int) -> str:
        if self.attempt.reviewed:
            return _(_AFTER_REVIEW)
        if self._controls.attempt.hints:
            return _("Solve it without hints for three stars.")
        if self._controls.attempt.clicks == self._level.optimal:
            return _("Perfect: it cannot be done in fewer moves.")
        return _("There is a shorter way. Can you find it?")
