"""Drawing a board, with its par at every step; sharing it; and playing one that was shared."""

from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from msgspec import field

from lightsout import Board, InputError
from lightsout.fingerprints import checksum
from lightsout.formats import links
from lightsout.formats.links import Fault, Unshareable, board_link, shared_par
from lightsout.formats.short_code import MAX_CODE, board_code, link_in, read_code
from lightsout.i18n import _, pgettext
from lightsout.mesa.storage import Note, Shelf
from lightsout.packs import Level
from lightsout.play import edits
from lightsout.rules import STATE_COUNTS, Rules
from lightsout.ui.components import parts
from lightsout.ui.components.board import Trim, board_grid
from lightsout.ui.components.icons import icon
from lightsout.ui.components.rules import RuleForm
from lightsout.ui.modes.level import BoardTable
from lightsout.ui.runtime.markup import Content, Html, action, button, tag, text_action
from lightsout.ui.screens.level import BoardScreen
from lightsout.ui.screens.screen import CODE_ADVICE, Link, Screen, shows_ending
from lightsout.ui.state.session import Declined, Session

_BRUSHES = {"press": edits.pressed, "paint": edits.painted, "gap": edits.hole_toggled}
_SIDES = range(2, links.MAX_SIDE + 1)
_RANGES = {"width": _SIDES, "height": _SIDES, "states": range(2, max(STATE_COUNTS) + 1)}
_STEPS_KEPT = 50
_BLANK = Board.dark(Rules(5, 5))

_Unseen: TypeAlias = dict[str, int | None]  # by place, a light's state, or None for a gap


class _Sketch(Note):
    """The board that a player is making, with the steps that led to it."""

    codes: list[str]  # the present board last
    # The board as it was before changes of its rules.
    unseen: _Unseen = field(default_factory=dict)

    @property
    def board(self) -> Board:
        with suppress(IndexError, InputError):
            if isinstance(board := read_code(self.codes[-1]), Board):
                return board
        return _BLANK


_SKETCHES = Shelf("draft", _Sketch, lambda _sketch: "board")


def _sketch(session: Session) -> _Sketch:
    return _SKETCHES.get(session.storage, "board") or _Sketch(1, [])


def from_link(session: Session, link: Link) -> Screen:
    if "board" not in link:
        return MakeScreen(session)
    try:
        board = links.read_board_link(link)
        level = Level(1, board, shared_par(board), own_id=f"shared-{checksum(board_code(board))}")
    except Unshareable as refusal:
        raise Declined(partial(parts.fault_text, refusal.fault)) from None
    return SharedBoardScreen(BoardTable(session, level, ending=shows_ending(link)), board)


class SharedBoardScreen(BoardScreen[BoardTable]):
    """It opens for anyone, and earns nothing."""

    def __init__(self, table: BoardTable, board: Board) -> None:
        self._is_own = board == _sketch(table.session).board
        super().__init__(table, board_link(board), {"screen": "make"} if self._is_own else {})

    def _title(self) -> str:
        return _("Your board") if self._is_own else _("A shared board")

    def _next_button(self) -> Html | None:
        make = parts.onward_button(self.to(screen="make"), _("Make a board"))
        return None if self._is_own else make


class MakeScreen(Screen):
    name, tabs = "make", ("paint", "gap")
    _refusal: Fault | None = None

    @property
    def board(self) -> Board:
        return _sketch(self.session).board

    @property
    def _brush(self) -> str:
        return self.tab or "press"

    def open(self, name: str) -> None:
        super().open(name)
        self._refusal = None

    def _change(self, board: Board, unseen: _Unseen | None = None) -> None:
        if board != (kept := _sketch(self.session)).board:
            codes = [*(kept.codes or [board_code(_BLANK)])[-_STEPS_KEPT:], board_code(board)]
            unseen = kept.unseen if unseen is None else unseen
            _SKETCHES.put(self.session.storage, _Sketch(1, codes, unseen))

    def draw(self, cell: int) -> None:
        with suppress(InputError):  # the last light cannot become a gap
            self._change(_BRUSHES[self._brush](self.board, cell))

    def clear(self) -> None:
        """The lights go first, and on a dark board the gaps."""
        board = self.board
        self._change(Board.dark(board.rules) if board.lit else edits.with_holes(board, ()), {})

    def undo(self) -> None:
        kept = _sketch(self.session)
        _SKETCHES.put(self.session.storage, _Sketch(1, kept.codes[:-1], kept.unseen))

    def change_rules(self, **settings: Any) -> None:
        """What no longer fits is kept out of sight, and comes back when there is room for it."""
        before, known = self.board, _sketch(self.session).unseen
        for cell, place in enumerate(map(str, before.rules.layout.places)):
            light = None if cell in before.rules.hole_cells else before.cells[cell]
            if place not in known or light != _fitted(known[place], before.rules):
                known[place] = light
        rules = edits.with_rules(before, **settings).rules
        lights = [_fitted(known.get(str(place), 0), rules) for place in rules.layout.places]
        holes = [cell for cell, light in enumerate(lights) if light is None]
        rules = rules.with_holes(holes if len(holes) < len(lights) else ())
        self._change(Board(rules, tuple(light or 0 for light in lights)), known)

    def play(self) -> None:
        self.go(**board_link(self.board))

    def enter(self, text: str) -> None:
        try:
            link = link_in(text)
        except Unshareable as refusal:
            self._refusal = refusal.fault
            return
        self.close()
        self.go(**link)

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
        share, play = (icon("share"), _("Share")), (icon("play"), _("Play"))
        buttons = (
            button(".button", action(self.open, "share"), share, enabled=is_ready),
            button(".button.primary", action(self.play), play, enabled=is_ready),
        )
        return tag(
            "div.play.maker",
            self.header(_("Make a board")),
            self._verdict(judged, bool(mends)),
            tag("div.arena", self._grid(board, mends)),
            tag("div.maker-tools", self._brushes(), self._tools(board)),
            tag("div.footer", buttons),
        )

    def _verdict(self, judged: int | Fault, can_mend: bool) -> Html:
        words: Content
        if isinstance(judged, int):
            words = tag("strong.good", icon("saved"), _("Solvable")), parts.par_text(judged)
        elif judged == "unsolvable":
            # Translators: "Paint" is the tool that changes one light.
            advice = _("Paint one marked light.") if can_mend else None
            words = tag("strong.bad", icon("barred"), _("Unsolvable")), advice
        elif judged == "solved":
            words = _("Choose cells on the board to make a puzzle.")
        else:
            words = parts.fault_text(judged)
        return tag("p.stats.solvability", words, role="status")

    def _grid(self, board: Board, mends: list[int]) -> Html:
        rules, is_pressing = board.rules, self._brush == "press"

        def trim(cell: int) -> Trim:
            alone = {} if is_pressing else {"data_reach": cell}
            return Trim(is_ringed=cell in mends, attributes=alone)

        return board_grid(
            board,
            self.draw,
            trim,
            press_locked=self._brush == "gap" or rules.lit_only,
            # The page can foresee only a step forward, and a press here is played backwards.
            forecast=self._brush == "paint" or (is_pressing and rules.states == 2),
        )

    def _brushes(self) -> Html:
        names = {
            "press": pgettext("tool that changes a light and its neighbors", "Press"),
            "paint": pgettext("tool that changes one light", "Paint"),
            "gap": pgettext("tool that takes a cell out of the board", "Gap"),
        }
        return parts.segments(names, self._brush, self.show_tab)

    def _tools(self, board: Board) -> Html:
        can_undo = len(_sketch(self.session).codes) > 1
        can_clear = bool(board.lit or board.rules.hole_cells)
        return tag(
            "div.tools",
            parts.tool_button("undo", _("Undo"), action(self.undo), key="Z", enabled=can_undo),
            # Translators: a verb, on the button that empties the board.
            parts.tool_button("reset", _("Clear"), action(self.clear), key="R", enabled=can_clear),
            parts.tool_button("sliders", _("Rules"), action(self.open, "rules"), key="U"),
            parts.tool_button("code", _("Enter code"), action(self.open, "code"), key="C"),
        )

    def dialog(self) -> Html | None:
        if self.opened == "rules":
            form = RuleForm(self.board.rules, _RANGES, self.change_rules).render()
            close = tag("div.dialog-buttons", self.close_button())
            return parts.dialog(".question.rules", _("Rules"), form, close)
        if self.opened == "share" and isinstance(self._judged(), int):
            return self._share_card()
        return self._code_card() if self.opened == "code" else None

    def _code_card(self) -> Html:
        entry = tag(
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
        does = text_action(self.enter)
        go = button(".button.primary", does, _("Play"), data_read_field=2 * MAX_CODE)
        advice = _("Type a friend’s code, or paste their link.")
        said = self._refusal and parts.fault_text(self._refusal)
        return self.text_card(_("Enter code"), advice, entry, said, go)

    def _share_card(self) -> Html:
        def copy(name: str, label: str, text: str, *, is_main: bool) -> Html:
            classes, does = ".button" + ".primary" * is_main, self.copy_action(text, name)
            return button(classes, does, label, data_copy=text, data_focus=is_main)

        page, code = self.session.share_address, board_code(self.board)
        buttons = [copy("code", _("Copy code"), code, is_main=not page), self.close_button()]
        if page:
            address = links.address_of(page, board_link(self.board))
            buttons.insert(0, copy("link", _("Copy link"), address, is_main=True))
        said = tag("div.short-code", code, dir="ltr"), tag("p", _(CODE_ADVICE))
        return parts.dialog(".question", _("Share"), said, tag("div.dialog-buttons", buttons))


def _fitted(light: int | None, rules: Rules) -> int | None:
    return light and min(max(light, 0), rules.states - 1)
