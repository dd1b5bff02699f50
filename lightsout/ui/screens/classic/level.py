"""Playing a level of a classic set or of a pack, and its victory popup."""

import time
from typing import Literal, Self

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.i18n import _, ngettext
from lightsout.levels import VARIANTS, Level, Pack
from lightsout.play.progress import LEVELS_TO_UNLOCK, Progress
from lightsout.scoring import MAX_STARS, stars
from lightsout.ui.components.board_controls import BoardControls
from lightsout.ui.components.chrome import link_button, sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.lesson import lesson, rule_picture, rule_sentences
from lightsout.ui.components.parts import confetti, dialog, figures, header, icon_button, star_row
from lightsout.ui.components.status import save_status
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.screen import ENDING, Link, Screen
from lightsout.ui.state import recorder
from lightsout.ui.state.resume import (
    Standing,
    can_play,
    find_level,
    find_set,
    forget_attempt,
    load_attempt,
    load_win,
    remember_pack,
    remember_set,
    save_attempt,
    save_win,
)
from lightsout.ui.state.session import Session
from lightsout.ui.state.themes import PALETTES, chosen_theme

_LONGEST_THOUGHT = 120  # seconds; a longer gap between moves is a break, not play
_LONGEST_TITLE = 30  # characters of a pack's, which leaves a phone room for the level's number
_WON = "won"  # the address's tab for a won board whose card is closed


class LevelScreen(Screen):
    def __init__(self, session: Session, level: Level) -> None:
        super().__init__(session)
        if not (level_set := find_set(session, level.id)):
            raise InputError(_("That link leads to no level of this game."))
        self._level, self._set = level, level_set
        self._in_pack = isinstance(level_set.variant, Pack)
        self.depth = 3 if self._in_pack else 2
        attempt, self._ticket = load_attempt(session, level)
        self._controls = BoardControls(attempt, self._moved, self._resetting)
        self._last_move = time.monotonic()
        self._before_win: Standing | None = None

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Self:
        if not (level := find_level(session, link["level"].strip().lower())):
            raise InputError(_("That link leads to no level of this game."))
        if not can_play(session, level):
            locked = _("That level is locked. Complete {n} levels in 4×4 to open it.")
            raise InputError(locked.format(n=LEVELS_TO_UNLOCK))
        screen = cls(session, level)
        is_over = link.get("dialog") == ENDING or link.get("tab") == _WON
        if is_over and (win := load_win(session, level)):
            screen._controls.attempt, screen._before_win = win
            screen._ticket = None
        return screen

    @property
    def board(self) -> Board:
        return self._controls.attempt.board

    @property
    def link(self) -> Link:
        return {"level": self._level.id}

    @property
    def tab(self) -> str:
        return "" if self.in_play or self.opened == ENDING else _WON

    @property
    def in_play(self) -> bool:
        return not self._controls.attempt.is_won

    def resume(self) -> None:
        if self._in_pack:
            remember_pack(self.session, self._set.id)
        else:
            remember_set(self.session, self._set.classic)

    def leave(self) -> None:
        if self.in_play:
            self._record("left")

    def back(self) -> None:
        if self._in_pack:
            self.session.go("pack", self._set.id, self._level.number)
        else:
            self.session.go("levels", self._set.variant)

    def next_level(self) -> None:
        self.session.go("level", self._next())

    def _next(self) -> Level | None:
        """After a classic set's last level comes the first of the next set that is open."""
        session, level, own = self.session, self._level, self._set.variant
        later = list(self._set.levels)
        for variant in VARIANTS[VARIANTS.index(own) + 1 :] if own in VARIANTS else ():
            if variant in session.sets and session.can_play(variant):
                later += session.sets[variant].levels
        return later[level.number] if level.number < len(later) else None

    def _stars(self) -> int:
        """The stars still within reach; at the end, the stars earned."""
        attempt, thresholds = self._controls.attempt, self._set.thresholds
        return stars(
            attempt.fewest_clicks(), self._level.optimal, attempt.hints, thresholds=thresholds
        )

    def _moved(self) -> None:
        session, attempt, now = self.session, self._controls.attempt, time.monotonic()
        self._ticket = self._ticket or recorder.new_ticket(session)
        if self._ticket:
            self._ticket.seconds += min(now - self._last_move, _LONGEST_THOUGHT)
        self._last_move = now
        self._record("won" if attempt.is_won else "playing")
        if attempt.is_won:
            before = Standing(session.progress.stars(self._level.id), not session.is_unlocked)
            self._before_win, self.opened = before, ENDING
            session.sync.record(Progress().with_stars(self._level.id, self._stars()))
            session.page.tell("sound", "win", self._stars())
            save_win(session, self._level, attempt, before)
        else:
            save_attempt(session, self._level, attempt, self._ticket)

    def _resetting(self) -> None:
        if self.in_play:
            self._record("reset")
            forget_attempt(self.session, self._level)
        self._ticket = self._before_win = None
        self.close()
        self._last_move = time.monotonic()

    def _record(self, outcome: Literal["playing", "won", "reset", "left"]) -> None:
        if self._ticket:
            recorder.record(
                self.session, self._ticket, self._level, self._controls.attempt, outcome
            )

    def _title(self) -> Html | str:
        number = self._level.number
        if self._in_pack:
            pack = self._set.title
            if len(pack) > _LONGEST_TITLE:
                pack = pack[:_LONGEST_TITLE].rstrip() + "…"
            return tag("bdi", _("{pack} - Level {number}").format(pack=pack, number=number))
        title = _("{size}×{size} {states}-State - Level {number}")
        return title.format(**self._set.classic._asdict(), number=number)

    def _briefing(self) -> Html:
        """The figures, and under them the rule, unless that is the one of How to Play."""
        level, attempt, rules = self._level, self._controls.attempt, self._level.board.rules
        best = ngettext("Best: {count} move", "Best: {count} moves", level.optimal)
        stats = tag(
            "div.stats",
            tag("span.stat", _("Moves: {count}").format(count=attempt.clicks)),
            tag(
                "span.stat",
                star_row(self._stars()),
                tag("span.spoken", _("earned") if attempt.is_won else _("within reach")),
                title=_("Stars still within reach"),
            ),
            tag("span.stat", best.format(count=level.optimal)),
        )
        if rules.is_classic and not self._in_pack:
            return stats
        rule = rule_picture(rules), tag("span", rule_sentences(rules)[0]), icon("help")
        opener = button(".rule", action(self.open, "rule"), rule, aria_haspopup="dialog")
        return tag("div.level-brief", stats, opener)

    def render(self) -> Html:
        session, level, attempt = self.session, self._level, self._controls.attempt
        return tag(
            "div.play",
            header(self._title(), link_button(session, self.link), sound_button(session)),
            self._briefing(),
            self._controls.board(),
            self._controls.tools(),
            tag(
                "div.footer",
                button(
                    ".button",
                    action(self.back),
                    icon("back"),
                    _("Back to Levels"),
                    aria_keyshortcuts="Escape",
                ),
                (self._next_button() if attempt.is_won else None) or save_status(session),
            ),
            data_key=level.id,
        )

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

    def dialog(self) -> Html | None:
        if self.opened == "rule":
            done = button(
                ".button.primary", action(self.close), _("Got it"), aria_keyshortcuts="Escape"
            )
            taught = lesson(self._level.board, PALETTES[chosen_theme(self.session)])
            return dialog(".question", _("How to Play"), taught, tag("div.dialog-buttons", done))
        if (before := self._before_win) is None or self.opened != ENDING:
            return None
        level, attempt, earned = self._level, self._controls.attempt, self._stars()
        result = {_("Moves"): attempt.clicks, _("Optimal"): level.optimal}
        if level.is_classic:
            result[_("Points")] = level.points(earned)
        return dialog(
            ".victory",
            _("Level Complete!"),
            star_row(earned, ".reveal"),
            figures(result),
            tag("p.remark", self._remark(before, earned)),
            tag(
                "div.dialog-buttons",
                self._next_button(),
                button(".button", action(self.back), _("Back to Levels")),
                button(".button", action(self._controls.reset), _("Replay")),
            ),
            save_status(self.session),
            icon_button("close", _("Close"), action(self.close), aria_keyshortcuts="Escape"),
            behind=confetti() if earned == MAX_STARS else None,
        )

    def _remark(self, before: Standing, earned: int) -> str:
        session, best = self.session, before.stars
        if before.was_locked and session.is_unlocked:
            return _("You unlocked 5×5, 6×6, 3-state lights, packs and races!")
        if earned < best and not self._level.is_classic:
            return _("Your best of {n} stars stands.").format(n=best)
        if earned < best:
            return _("Your best of {points} points stands.").format(points=self._level.points(best))
        if self._controls.attempt.hints:
            return _("Solve it without hints for three stars.")
        if self._controls.attempt.clicks == self._level.optimal:
            return _("Perfect: it cannot be done in fewer moves.")
        return _("There is a shorter way. Can you find it?")
