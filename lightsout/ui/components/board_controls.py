"""An attempt's board and tools, wherever a board is played."""

from collections.abc import Callable, Mapping

from lightsout.i18n import _, ngettext
from lightsout.play.attempt import REDO, UNDO, Attempt, Move
from lightsout.ui.components.board import board_grid
from lightsout.ui.components.parts import lights_text, tool_button
from lightsout.ui.components.sharing import too_deep_text
from lightsout.ui.runtime.markup import Action, Html, action, tag


def attempt_board(
    attempt: Attempt, play: Callable[[Move], object], guide: Mapping[int, int] | None = None
) -> Html:
    """`guide` rings some cells, and says how often each is to be pressed."""
    board, layout = attempt.board, attempt.start.rules.layout
    hinted = next((move.cell for move in attempt.moves[-1:] if move.kind == "hint"), None)
    said = lights_text(board.lit)
    if board.rules.goal:
        wrong = sum(map(bool, board.excess))
        said = ngettext(
            "{count} light differs from the goal", "{count} lights differ from the goal", wrong
        ).format(count=wrong)
    if hinted is not None:
        row, column = layout.places[hinted]
        said = _("The hint pressed row {row}, column {column}. {lights}").format(
            row=row + 1, column=column + 1, lights=said
        )
    ringed = guide or ([] if hinted is None else [hinted])
    grid = board_grid(
        board,
        lambda cell: play(Move("press", cell)),
        live=not attempt.is_won,
        forecast=True,
        marks=guide,
        extras=(lambda cell: {"data_hinted": cell in ringed}) if ringed else None,
    )
    return tag("div.arena", grid, tag("p.spoken", said, role="status"))


def impasse_text(attempt: Attempt) -> str:
    """Why there is no hint, if there is none."""
    if attempt.impasse == "dead end":
        return _("Dead end: no order of presses wins from here. Undo, or reset.")
    return too_deep_text() if attempt.impasse else ""


def attempt_tools(
    attempt: Attempt,
    play: Callable[[Move], object],
    reset: Callable[[], object],
    hint: Callable[[], object] | None = None,
) -> Html:
    def step(label: str, move: Move, key: str) -> Html:
        does = action(play, move)
        return tool_button(move.kind, label, does, enabled=attempt.allows(move), key=key)

    hint_button = hint and tool_button(
        "hint",
        _("Hint"),
        # With the count in its key, a click that is sent twice takes one hint.
        Action(f"hint:{attempt.hints}", hint),
        enabled=attempt.hints_left > 0 and not (attempt.is_won or attempt.impasse),
        key="H",
        badge=attempt.hints_left,
        spends=True,
    )
    return tag(
        "div.tools",
        step(_("Undo"), UNDO, "Z"),
        step(_("Redo"), REDO, "Y"),
        hint_button,
        tool_button("reset", _("Reset"), action(reset), enabled=True, key="R"),
    )
