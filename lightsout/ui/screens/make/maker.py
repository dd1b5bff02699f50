"""Drawing a board, with its par at every step; sharing it; and entering a friend's code."""

from typing import Any

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.formats.links import (
    MAX_SIDE,
    Fault,
    Unshareable,
    address_of,
    board_link,
    shared_par,
)
from lightsout.formats.short_code import MAX_CODE, board_code, link_in
from lightsout.i18n import _, ngettext, pgettext
from lightsout.play import edits
from lightsout.rules import STATE_COUNTS
from lightsout.ui.components.board import board_grid
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, dialog, header, tool_button
from lightsout.ui.components.rule_form import RuleForm
from lightsout.ui.components.sharing import code_advice, copy_action, fault_text
from lightsout.ui.runtime.markup import Content, Html, action, button, flag, tag, text_action
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state import drafts
from lightsout.ui.state.session import Session

_BRUSHES = {"press": edits.pressed, "paint": edits.painted, "gap": edits.hole_toggled}
_SIDES = range(2, MAX_SIDE + 1)
_RANGES = {"width": _SIDES, "height": _SIDES, "states": range(2, max(STATE_COUNTS) + 1)}


class MakeScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._brush = "press"
        self._refusal: Fault | None = None

    @property
    def board(self) -> Board:
        return drafts.draft(self.session)

    @property
    def link(self) -> Link:
        return {"screen": "make"}

    @property
    def tab(self) -> str:
        return "" if self._brush == "press" else self._brush

    def show_tab(self, name: str) -> None:
        self._brush = name if name in _BRUSHES else "press"

    def open(self, name: str) -> None:
        super().open(name)
        self._refusal = None

    def draw(self, cell: int) -> None:
        try:
            drafts.change_draft(self.session, _BRUSHES[self._brush](self.board, cell))
        except InputError:
            return  # the last light cannot become a gap

    def clear(self) -> None:
        """The lights go first, and on a dark board the gaps."""
        board = self.board
        blank = Board.dark(board.rules) if board.lit else edits.with_holes(board, frozenset())
        drafts.change_draft(self.session, blank, unseen={})

    def undo(self) -> None:
        drafts.undo_draft(self.session)

    def change_rules(self, **changes: Any) -> None:
        drafts.change_draft_rules(self.session, **changes)

    def play(self) -> None:
        self.session.go("shared", self.board)

    def enter(self, text: str) -> None:
        try:
            link = link_in(text)
        except Unshareable as refusal:
            self._refusal = refusal.fault
            return
        self.close()
        self.session.go("link", link)

    def _judged(self) -> int | Fault:
        """The board's par, or why it has none."""
        try:
            return shared_par(self.board)
        except Unshareable as refusal:
            return refusal.fault

    def render(self) -> Html:
        board, judged = self.board, self._judged()
        mends = edits.mending_cells(board) if judged == "unsolvable" else []
        is_ready = isinstance(judged, int)
        play, share = action(self.play), action(self.open, "share")
        return tag(
            "div.play.maker",
            header(_("Make a board"), back_button(action(self.session.go, "menu"))),
            self._verdict(judged, bool(mends)),
            tag("div.arena", self._grid(board, mends)),
            tag("div.maker-tools", self._brushes(), self._tools(board)),
            tag(
                "div.footer",
                button(".button", share, icon("share"), _("Share"), enabled=is_ready),
                button(".button.primary", play, icon("play"), _("Play"), enabled=is_ready),
            ),
        )

    def _verdict(self, judged: int | Fault, can_mend: bool) -> Html:
        words: Content
        if isinstance(judged, int):
            best = ngettext("Best: {count} move", "Best: {count} moves", judged)
            words = tag("strong.good", icon("saved"), _("Solvable")), best.format(count=judged)
        elif judged == "unsolvable":
            # Translators: "Paint" is the tool that changes one light.
            advice = _("Paint one marked light.") if can_mend else None
            words = tag("strong.bad", icon("barred"), _("Unsolvable")), advice
        elif judged == "solved":
            words = _("Choose cells on the board to make a puzzle.")
        else:
            words = fault_text(judged)
        return tag("p.stats.solvability", words, role="status")

    def _grid(self, board: Board, mends: list[int]) -> Html:
        rules, is_pressing = board.rules, self._brush == "press"

        def extras(cell: int) -> dict[str, object]:
            alone = {"data_reach": str(cell)}
            return {"data_hinted": cell in mends, **({} if is_pressing else alone)}

        return board_grid(
            board,
            self.draw,
            press_locked=self._brush == "gap" or rules.lit_only,
            # The page can foresee only a step forward, and a press here is played backwards.
            forecast=self._brush == "paint" or (is_pressing and rules.states == 2),
            extras=extras,
        )

    def _brushes(self) -> Html:
        names = {
            "press": pgettext("tool that changes a light and its neighbors", "Press"),
            "paint": pgettext("tool that changes one light", "Paint"),
            "gap": pgettext("tool that takes a cell out of the board", "Gap"),
        }
        segments = (
            button(".segment", action(self.show_tab, b), name, aria_pressed=flag(b == self._brush))
            for b, name in names.items()
        )
        return tag("div.segments", segments)

    def _tools(self, board: Board) -> Html:
        can_undo, can_clear = (
            drafts.can_undo_draft(self.session),
            board.lit or board.rules.hole_cells,
        )
        # Translators: a verb, on the button that empties the board.
        clear = _("Clear")
        return tag(
            "div.tools",
            tool_button("undo", _("Undo"), action(self.undo), enabled=can_undo, key="Z"),
            tool_button("reset", clear, action(self.clear), enabled=bool(can_clear), key="R"),
            tool_button("sliders", _("Rules"), action(self.open, "rules"), enabled=True, key="U"),
            tool_button("code", _("Enter code"), action(self.open, "code"), enabled=True, key="C"),
        )

    def dialog(self) -> Html | None:
        close = button(".button", action(self.close), _("Close"), aria_keyshortcuts="Escape")
        if self.opened == "rules":
            form = RuleForm(self.board.rules, _RANGES, self.change_rules).render()
            return dialog(".question.rules", _("Rules"), form, tag("div.dialog-buttons", close))
        if self.opened == "code":
            return self._code_card(close)
        if self.opened == "share" and isinstance(self._judged(), int):
            return self._share_card(close)
        return None

    def _code_card(self, close: Html) -> Html:
        field = tag(
            "textarea.field.code-field",
            rows=1,
            dir="ltr",
            spellcheck="false",
            autocapitalize="characters",
            autocomplete="off",
            enterkeyhint="go",
            placeholder="XXXX-XXXX-XXXX",
            aria_label=_("Enter code"),
            data_focus=True,
        )
        go = button(
            ".button.primary", text_action(self.enter), _("Play"), data_read_field=2 * MAX_CODE
        )
        return dialog(
            ".transfer",
            _("Enter code"),
            tag("p", _("Type a friend’s code, or paste their link.")),
            field,
            tag("p.remark", self._refusal and fault_text(self._refusal), role="status"),
            tag("div.dialog-buttons", go, close),
        )

    def _share_card(self, close: Html) -> Html:
        session, code = self.session, board_code(self.board)
        copies = {"code": (_("Copy code"), code)}
        if session.share_address:
            address = address_of(session.share_address, board_link(self.board))
            copies = {"link": (_("Copy link"), address), **copies}
        buttons = (
            button(
                ".button" if place else ".button.primary",
                copy_action(session, text, name),
                label,
                data_copy=text,
                data_focus=not place,
            )
            for place, (name, (label, text)) in enumerate(copies.items())
        )
        return dialog(
            ".question",
            _("Share"),
            tag("div.short-code", code, dir="ltr"),
            tag("p", code_advice()),
            tag("div.dialog-buttons", buttons, close),
        )
