"""Help for the player of a board: the method's cards, and one offer of a lesson when stuck."""

from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from lightsout.board import Board
from lightsout.i18n import _
from lightsout.packs import Level
from lightsout.play.attempt import Attempt
from lightsout.play.method import (
    TopRow,
    being_mended,
    has_method,
    is_mostly_chased,
    needs_mending,
    one_pass,
    top_rows,
)
from lightsout.play.stuck import helpful_lessons, is_stuck
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import dialog, icon_button
from lightsout.ui.modes.board import BoardTable
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.learn.lessons import LESSONS
from lightsout.ui.screens.learn.method_card import THREE_STARS, method_card, stars_card
from lightsout.ui.screens.screen import Screen
from lightsout.ui.state.learning import (
    TOP_ROWS,
    TopRows,
    close_offer,
    note_offer,
    offers,
    open_offer,
)

_ROWS_SHOWN = 6  # one of the first six earns three stars on about 19 classic levels in 20


class Coach:
    """No lesson is offered twice or once it is finished, and no level makes a second offer."""

    def __init__(self, screen: Screen, table: BoardTable, reset: Callable[[], None]) -> None:
        self._screen, self._session, self._table, self._reset = screen, screen.session, table, reset
        self._earlier_moves, self._has_played = 0, False

    @property
    def _level(self) -> Level:
        return self._table.level

    @property
    def is_offer_over(self) -> bool:
        session, level_id = self._session, self._level.id
        return level_id in offers(session).values() and not open_offer(session, level_id)

    def notice_reset(self, attempt: Attempt) -> None:
        self._earlier_moves = 0 if attempt.is_won else self._earlier_moves + attempt.clicks

    def notice_move(self, attempt: Attempt) -> None:
        session, level, made = self._session, self._level, offers(self._session)
        self._has_played = True
        if has_method(level.board.rules) and (attempt.is_won or needs_mending(attempt.board)):
            self._remember_top_row(attempt)
        if attempt.is_won:
            self.withdraw()
        if level.id in made.values():
            return
        if is_stuck(attempt, level.optimal, self._earlier_moves + attempt.clicks):
            helpful = helpful_lessons(attempt, level.optimal)
            lesson = next((name for name in helpful if not LESSONS[name].is_finished(session)), "")
            if lesson and lesson not in made:
                note_offer(session, lesson, level.id)

    def _found(self) -> TopRows | None:
        """It outlasts a Reset and a reload, but not a retuning."""
        found = TOP_ROWS.get(self._session.storage, self._level.id)
        return found if found and found.board == str(self._level.board) else None

    def _remember_top_row(self, attempt: Attempt) -> None:
        start = attempt.start
        found = self._found() or TopRows(1, self._level.id, str(start))
        tried, presses = dict(found.tried), sorted(move.cell for move in attempt.moves)
        for row in top_rows(start)[:_ROWS_SHOWN] if attempt.is_won else ():
            if presses == sorted(one_pass(start, row)):
                tried[row] = attempt.clicks
        chosen = None if attempt.is_won else found.chosen
        TOP_ROWS.put(
            self._session.storage, replace(found, tried=tuple(tried.items()), chosen=chosen)
        )

    def choose_top_row(self, row: TopRow) -> None:
        if found := self._found():
            TOP_ROWS.put(self._session.storage, replace(found, chosen=row))
        self._reset()

    def top_presses(self) -> Counter[int]:
        """What is left of the chosen top row, for as long as the player keeps to it."""
        moves = self._table.play.moves
        found = self._found() if len(moves) < self._level.board.rules.cell_count else None
        wanted = Counter(dict(enumerate((found and found.chosen) or ())))
        made = Counter(move.cell if move.kind == "press" else -1 for move in moves)
        return wanted - made if made <= wanted else Counter()

    def notice_leaving(self) -> None:
        """A screen is also left as the save arrives after a reload, which is no answer."""
        if self._has_played:
            self.withdraw()

    def withdraw(self) -> None:
        if lesson := open_offer(self._session, self._level.id):
            close_offer(self._session, lesson)

    def teach(self, lesson_id: str) -> None:
        self.withdraw()
        self._session.go("lesson", lesson_id, self._screen.link)

    def offer(self) -> Html:
        """It lies over the figures, so nothing moves or appears under a finger on the board."""
        lesson = LESSONS.get(open_offer(self._session, self._level.id) or "")
        if not lesson:
            return tag("div.lesson-offer", role="status")
        # Translators: to a player who is making no progress. The lesson's title follows.
        words = tag("span", _("Stuck? Try a short lesson.")), tag("strong", _(lesson.title))
        return tag(
            "div.lesson-offer",
            button(".offered", action(self.teach, lesson.id), tag("span", words), icon("next")),
            icon_button("close", _("Dismiss"), action(self.withdraw)),
            role="status",
        )

    def method_button(self) -> Html | None:
        if not has_method(self._level.board.rules):
            return None
        is_after_reset = not self._table.play.moves and self._found()
        does = action(self._screen.open, "stars" if is_after_reset else "method")
        return icon_button(
            "table", _("The method"), does, aria_haspopup="dialog", aria_keyshortcuts="T"
        )

    def stars_button(self) -> Html | None:
        """For the victory card of a win by the method that missed a star."""
        attempt = self._table.play
        is_apt = self._table.stars < MAX_STARS and not (attempt.hints or attempt.reviewed)
        if not (is_apt and self._found() and is_mostly_chased(attempt)):
            return None
        does = action(self._screen.open, "stars")
        return button(".button.star-tip", does, icon("star"), _(THREE_STARS), icon("next"))

    def card(self, name: str) -> Html | None:
        """The method has two: "method" for how to win, and "stars" for how to win in few moves."""
        screen, start = self._screen, self._level.board
        if name not in ("method", "stars") or not has_method(start.rules):
            return None
        if name == "method":
            title, lesson = _("The method"), "chase"
            body = method_card(start.rules, being_mended(self._table.play))
            other = icon_button("star", _(THREE_STARS), action(screen.open, "stars"))
        else:
            title, lesson, body = _(THREE_STARS), "stars", self._stars_card(start)
            other = icon_button("table", _("The method"), action(screen.open, "method"))
        close = action(screen.close)
        buttons = (
            button(".button", action(self.teach, lesson), _("Learn")),
            other,
            button(
                ".button.primary", close, _("Got it"), aria_keyshortcuts="Escape", data_focus=True
            ),
        )
        return dialog(".method-dialog", title, body, tag("div.study-buttons", buttons))

    def _stars_card(self, start: Board) -> Html:
        found = self._found()
        tried = dict(found.tried) if found else {}
        rows = {row: tried.get(row) for row in top_rows(start)[:_ROWS_SHOWN] if found}
        return stars_card(start.rules, rows, lambda row: action(self.choose_top_row, row))
