"""Copying a code or a result, and what to say of a board that cannot be shared."""

from collections.abc import Mapping

from lightsout.board import Board
from lightsout.formats.links import MAX_SIDE, Fault, address_of, board_link, can_share
from lightsout.formats.short_code import board_code
from lightsout.i18n import _
from lightsout.ui.components.parts import icon_button
from lightsout.ui.runtime.markup import Action, Html
from lightsout.ui.state.session import Session


def invitation(session: Session, link: Mapping[str, str], code: str) -> str:
    """What a friend needs: an address, or the code where no address would work for them."""
    return address_of(session.share_address, link) if session.share_address else code


def board_invitation(session: Session, board: Board, own_link: Mapping[str, str]) -> str:
    """To the board itself, which opens for anyone; or, where no link can carry it, to its level."""
    link = board_link(board) if can_share(board) else own_link
    return invitation(session, link, playable_code(board))


def playable_code(board: Board) -> str:
    """Empty where the game would refuse the board's code."""
    return board_code(board) if can_share(board) else ""


def code_advice() -> str:
    # Translators: "Make a board" is the name of a screen.
    return _("Friends can enter this code in “Make a board”.")


def copying_advice() -> str:
    return _("Select the text, and copy it yourself.")


def result_button(session: Session, *lines: str) -> Html | None:
    """Copies a win as text. The lines must not tell where to press."""
    if session.sandbox:
        return None
    text = "\n".join(line for line in lines if line)
    return icon_button(
        "share", _("Copy result"), copy_action(session, text), data_copy=text, data_corner=True
    )


def copy_action(session: Session, text: str, name: str = "copy") -> Action:
    """For a button with `data_copy`. Where the browser refuses, the player is shown the text."""

    def copied(outcome: str) -> None:
        if outcome:
            session.toast(lambda: _("Copied."))
        else:
            session.notify(copying_advice, text)

    return Action(name, copied, takes_text=True)


def too_deep_text() -> str:
    return _("That board is too hard for the game to solve.")


def fault_text(fault: Fault) -> str:
    return {
        "unreadable": _("That link leads to no board of this game."),
        "mistyped": _("That code is not right. Check it for a typing mistake."),
        "large": _("That board is too large. The limit is {n}×{n}.").format(n=MAX_SIDE),
        "loose": _("These rules have too many solutions for the game. Try another size."),
        "deep": too_deep_text(),
        "unsolvable": _("That board cannot be solved."),
        "solved": _("That board is already solved."),
    }[fault]
