"""How a board or a pack gets from the tools to a friend."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen

from lightsout.board import Board
from lightsout.design.building.source_files import CURVES
from lightsout.design.waiting import announce
from lightsout.design.widgets.parts import command, heading, notice
from lightsout.design.widgets.tool import Tool
from lightsout.errors import InputError
from lightsout.formats.files import MIB, read_bytes
from lightsout.formats.links import Unshareable, address_of, board_link, pack_code, shared_par
from lightsout.formats.settings import DEFAULT_PORT, Settings
from lightsout.formats.short_code import board_code
from lightsout.packs import Pack
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, tag, text_action

_LOCAL = f"http://127.0.0.1:{DEFAULT_PORT}/"
_PROGRAM = (sys.executable, "-m", "lightsout")
_ZIP, _MAX_ZIP = "game.zip", 200 * MIB
_LAST_LINES = 6  # of a failed export, which give the cause


def _game_address() -> str:
    return Settings.from_environment().share_url or _LOCAL


def copied(outcome: str) -> str:
    if not outcome:
        raise InputError("the browser would not copy; select the text, and copy it yourself")
    return "Copied"


def board_address(board: Board) -> str:
    """The board's link, in the game that `lightsout play` serves. Raises Unshareable."""
    shared_par(board)
    return address_of(_game_address(), board_link(board))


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


class Sender:
    """Gets a pack to a friend: by a link that carries it, in the game's zip, or from a server."""

    def __init__(self, tool: Tool) -> None:
        self._tool, self._game = tool, _game_address()
        self._zipped: object = None  # the sources of which the last zip was made

    @property
    def _workspace(self) -> Path:
        return self._tool.draft.folder.resolve().parent

    def view(self, pack: Pack) -> Html:
        ways = self._link(pack), self._zip(pack), self._server(pack)
        return tag("div.wb-send", (tag("div", way) for way in ways))

    def _set_game(self, text: str) -> None:
        if not re.fullmatch(r"https?://[^\s/?#\[\]]+\S*", text.strip()):
            raise InputError("type the game's whole address, which begins with https://")
        self._game = text.strip()

    def _link(self, pack: Pack) -> Iterator[Content]:
        yield heading("Send a link", "it carries the pack as drafted to any copy of the game")
        try:
            code = pack_code(pack)
        except InputError as error:
            yield notice("caution", f"{error}. Send the game instead")
            return
        yield self._tool.controls.text("The game's address", self._set_game, self._game)
        yield _snippet("the link", address_of(self._game, {"pack": code}))
        copy = button(".wb-link", text_action(copied), "Copy the code", data_copy=code)
        yield tag("small", "On a portal, a friend pastes it under Make a board, Enter code. ", copy)

    def _zip(self, pack: Pack) -> Iterator[Content]:
        draft = self._tool.draft
        yield heading("Send the game", "with every saved pack")
        make = command(
            "Make the zip", action(self._export), draft.is_saved, primary=True, once=True
        )
        download = command(f"Download {_ZIP}", action(self._download), once=True)
        yield tag("div.wb-row", make, download if self._zipped == draft.documents else None)
        yield (
            None if draft.is_saved else notice("caution", "Save first: the zip holds what is saved")
        )
        yield tag("p", "Unpack it on any web host, and send its address with this at the end:")
        yield _snippet("the address's end", f"?pack={pack.id}")

    def _server(self, pack: Pack) -> Iterator[Content]:
        # A terminal in JupyterLab need not have the workbench's environment on its PATH.
        start = f"cd {shlex.quote(str(self._workspace))}\n{shlex.join([*_PROGRAM, 'play'])}"
        yield heading("Serve it", "to play what is saved")
        yield tag("p", "Run this in a terminal (File, New, Terminal), and open the link:")
        yield _snippet("the command", start), _snippet("the local link", f"{_LOCAL}?pack={pack.id}")
        yield tag("small", "For a phone, add --host 0.0.0.0, and use this computer's address.")

    def _export(self) -> str:
        """The command does the work, with all of its checks."""
        folder = self._tool.draft.folder.resolve()
        if folder.name != "levels" or not (folder / CURVES).exists():
            raise InputError(f"{folder}: a zip needs a whole workspace, with levels/{CURVES}")
        announce("Starting the export")
        said, arguments = [], [*_PROGRAM, "export", "-o", _ZIP]
        # A kernel asks for colours, which would come as escape codes.
        plain = {name: value for name, value in os.environ.items() if name != "FORCE_COLOR"}
        with Popen(
            arguments, cwd=folder.parent, env=plain, stdout=PIPE, stderr=STDOUT, text=True
        ) as export:
            for line in export.stdout or ():
                said.append(line.strip())
                announce("Packing the game" if "sound" in "".join(said) else "Checking the levels")
        if export.returncode:
            raise InputError(f"no zip was made. {' '.join(said[-_LAST_LINES:])}")
        self._zipped, path = self._tool.draft.documents, folder.parent / _ZIP
        return f"Wrote {path}, {path.stat().st_size / 1e6:.1f} MB"

    def _download(self) -> None:
        self._tool.download(_ZIP, read_bytes(self._workspace / _ZIP, _MAX_ZIP))


def _snippet(name: str, text: str) -> Html:
    copy = button(
        ".wb-link", text_action(copied), "Copy", data_copy=text, aria_label=f"Copy {name}"
    )
    return tag("div.wb-row", tag("pre", text, tabindex=0), copy)
