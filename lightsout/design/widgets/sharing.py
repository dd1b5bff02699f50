"""How a board or a saved pack gets from the tools to a friend."""

import shlex
import sys
from pathlib import Path

from lightsout.board import Board
from lightsout.design.widgets.parts import heading, notice
from lightsout.errors import InputError
from lightsout.formats.board_link import Unshareable, address_of, board_link, shared_par
from lightsout.formats.settings import DEFAULT_PORT, Settings
from lightsout.formats.short_code import board_code
from lightsout.ui.runtime.markup import Action, Html, button, tag, text_action


def copied(outcome: str) -> str:
    if not outcome:
        raise InputError("the browser would not copy; select the text, and copy it yourself")
    return "Copied"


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


def _snippet(text: str) -> Html:
    copy = button(
        ".wb-link", text_action(copied), "Copy", data_copy=text, aria_label=f"Copy {text}"
    )
    return tag("div.wb-row", tag("pre", text), copy)


def send_panel(pack_id: str, folder: Path, *, is_saved: bool) -> Html:
    # A terminal in JupyterLab need not have the workbench's environment on its PATH.
    workspace, python = shlex.quote(str(folder.resolve().parent)), shlex.quote(sys.executable)
    program = f"cd {workspace}\n{python} -m lightsout"
    served = (
        heading("Serve it", "to play it now"),
        tag("p", "In a terminal (File, New, Terminal), start the game:"),
        _snippet(f"{program} play"),
        tag("p", "This link opens the pack on this computer:"),
        _snippet(f"http://127.0.0.1:{DEFAULT_PORT}/?pack={pack_id}"),
        tag(
            "small",
            "For a phone on your network, add --host 0.0.0.0, and use this computer's address.",
        ),
    )
    exported = (
        heading("Export it", "for a friend anywhere"),
        tag("p", "Write the whole game, with this pack, as static files:"),
        _snippet(f"{program} export -o game.zip"),
        tag("p", "Unpack the zip on any web host, and send its address with this at the end:"),
        _snippet(f"?pack={pack_id}"),
        tag("small", "Your friend needs only a browser."),
    )
    caution = None if is_saved else notice("caution", "Save first: players get what is saved")
    return tag("div.wb-send", caution, tag("div", served), tag("div", exported))
