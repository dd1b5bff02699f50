"""The links and codes with which the tools hand a board to the game."""

from lightsout.board import Board
from lightsout.design.widgets.sending import copied
from lightsout.formats.board_link import Unshareable, address_of, board_link, shared_par
from lightsout.formats.settings import DEFAULT_PORT, Settings
from lightsout.formats.short_code import board_code
from lightsout.ui.runtime.markup import Action, Html, button


def board_address(board: Board) -> str:
    """The board's link, in the game that `lightsout play` serves. Raises Unshareable."""
    shared_par(board)
    game = Settings.from_environment().share_url or f"http://127.0.0.1:{DEFAULT_PORT}/"
    return address_of(game, board_link(board))


def copy_link_command(board: Board) -> Html:
    """Copies the board's link, or says why it has none."""

    def tell(outcome: str) -> str:
        link = board_address(board)
        return (
            f"{copied(outcome)} {link}, which opens while lightsout play runs. "
            f"In any copy of the game, the code {board_code(board)} opens it too"
        )

    try:
        address = board_address(board)
    except Unshareable:
        address = None
    does = Action("copy-link", tell, takes_text=True)
    return button(".wb-button", does, "Copy link", data_copy=address)
