"""What the tuner and the level editor share: a draft of every pack, the form for a pack, the ranges
that boards must lie in, and the ways by which a board or a pack gets to a friend.
"""

import os
import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from typing import TypeAlias

from lightsout import Board, InputError
from lightsout.design.building.measures import MEASURES
from lightsout.design.building.saving import Change, PackChange
from lightsout.design.building.source_files import CURVES
from lightsout.design.building.tuning import Tuning
from lightsout.design.waiting import announce
from lightsout.design.widgets.controls import Field, read_optional
from lightsout.design.widgets.pack_form import PackForm
from lightsout.design.widgets.parts import command, heading, notice
from lightsout.design.widgets.tool import BoardChange, SetChange, Tool, View
from lightsout.design.words import counted
from lightsout.formats.files import MIB, read_bytes
from lightsout.formats.links import Unshareable, address_of, board_link, pack_code, shared_par
from lightsout.formats.settings import DEFAULT_PORT, Settings
from lightsout.formats.short_code import board_code
from lightsout.packs import Pack
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, tag, text_action

Ranges: TypeAlias = Mapping[str, tuple[float | None, float | None]]  # None leaves an end open

_LOCAL = f"http://127.0.0.1:{DEFAULT_PORT}/"
_PROGRAM = (sys.executable, "-m", "lightsout")
_ZIP, _MAX_ZIP = "game.zip", 200 * MIB
_LAST_LINES = 6  # of a failed export, which give the cause


class PackTool(Tool):
    """While its form is open, that is on show in the place of the tool's own view."""

    def __init__(self, folder: Path | str | None) -> None:
        self.tuning = Tuning(folder)
        super().__init__(self.tuning)
        self.workspace = self.tuning.folder.resolve().parent
        self.form = PackForm(self.tuning, self.refusals, self.open_drafted)
        self.sender = Sender(self)

    def open_drafted(self, pack_id: str) -> None:
        """Called when the form has made a pack, or changed its rules."""

    def _on_show(self) -> View:
        is_on_show = self.form.is_open and not self._is_reviewing
        return self.form.view() if is_on_show else super()._on_show()

    def preview(self) -> list[SetChange]:
        return set_changes(self.tuning.preview())

    def write(self) -> list[Path]:
        return self.tuning.save(self.tuning.preview())

    def titles(self) -> dict[str, str]:
        """Each set's title in a list, by id."""
        return {
            name: f"Classic {source.title}" if source.variant else f"{source.title} ({name})"
            for name, source in self.tuning.draft.packs.items()
        }

    def obstacle(self) -> str:
        """Why the draft cannot be saved, if it cannot."""
        try:
            if not self.tuning.is_saved:
                self.tuning.preview()
        except InputError as error:
            return str(error)
        return ""


def set_changes(packs: list[PackChange]) -> list[SetChange]:
    found = []
    for pack_id, before, after, changes in (each for each in packs if each.changes):
        pack, count = after or before, counted(len(changes), "board")
        remark = count if before and after else "new" if after else "deleted"
        boards = list(map(_board_change, changes))
        found.append(SetChange(pack.title if pack else pack_id, remark, boards))
    return found


def _board_change(change: Change) -> BoardChange:
    old, new = change.before, change.after
    levels = [level for level in (old, new) if level]
    par = " → ".join(dict.fromkeys(str(level.optimal) for level in levels))
    remark = f"was level {change.moved_from}" if change.moved_from else f"par {par}"
    boards = old.board if old else None, new.board if new else None
    return BoardChange(f"Level {levels[-1].number}", *boards, remark)


def measure_titles() -> dict[str, str]:
    """A designer's own measures may come and go, so this is read at each redraw."""
    return {name: measure.title for name, measure in MEASURES.items()}


def range_controls(change: partial[None], ranges: Ranges) -> Html:
    """A row for each required measure, and a list that adds one. `change` gets all of them."""
    titles, read = measure_titles(), partial(read_optional, whole=False)

    def set_end(_owner: object, name: str, end: int, value: float | None) -> None:
        low, high = ranges[name]
        change({**ranges, name: (low, value) if end else (value, high)})

    def add(_owner: object, name: str) -> None:
        change({**ranges, name: (None, None)} if name else ranges)

    def box(name: str, end: int, label: str) -> Html:
        does = partial(set_end, change.args, name, end)
        return Field(label, does, hide_label=True).number(ranges[name][end], read, "any")

    def row(name: str) -> Html:
        title, others = titles.get(name, name), {n: ranges[n] for n in ranges if n != name}
        drop = Action(f"drop:{change.args}:{name}", partial(change, others))
        cross = button(".wb-link", drop, "✕", aria_label=f"Drop {title}", data_once=True)
        low, high = box(name, 0, f"{title}, at least"), box(name, 1, f"{title}, at most")
        return tag("div.wb-range", tag("span", title), low, "–", high, cross)

    unused = {"": "a range of…"} | {n: title for n, title in titles.items() if n not in ranges}
    adder = Field("Require", partial(add, change.args)).select("", unused)
    return tag("div.wb-ranges", map(row, ranges), adder)


def _game_address() -> str:
    return Settings.from_environment().share_url or _LOCAL


def _copied(outcome: str) -> str:
    if not outcome:
        raise InputError("the browser would not copy; select the text, and copy it yourself")
    return "Copied"


def copier(name: str, text: str, label: str | None = None) -> Html:
    return button(".wb-link", text_action(_copied), name, data_copy=text, aria_label=label)


def copy_link_command(board: Board) -> Html:
    """Copies the board's link, to the game that `lightsout play` serves, or says why not."""
    try:
        shared_par(board)
        link, why_not = address_of(_game_address(), board_link(board)), ""
    except Unshareable as error:
        link, why_not = None, str(error)

    def tell(outcome: str) -> str:
        if not link:
            raise InputError(why_not)
        return (
            f"{_copied(outcome)} {link}, which opens while lightsout play runs. "
            f"In any copy of the game, the code {board_code(board)} opens it too"
        )

    does = Action("copy-link", tell, takes_text=True)
    return button(".wb-button", does, "Copy link", data_copy=link)


class Sender:
    """Gets a pack to a friend: by a link that carries it, in the game's zip, or from a server."""

    def __init__(self, tool: PackTool) -> None:
        self._tool, self._game = tool, _game_address()
        self._zipped: object = None  # the sources of which the last zip was made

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
        yield Field("The game's address", self._set_game).text(self._game)
        yield _snippet("the link", address_of(self._game, {"pack": code}))
        copy = copier("Copy the code", code)
        yield tag("small", "On a portal, a friend pastes it under Make a board, Enter code. ", copy)

    def _zip(self, pack: Pack) -> Iterator[Content]:
        is_saved, documents = self._tool.draft.is_saved, self._tool.draft.documents
        yield heading("Send the game", "with every saved pack")
        make = command("Make the zip", action(self._export), is_saved, primary=True, once=True)
        download = command(f"Download {_ZIP}", action(self._download), once=True)
        yield tag("div.wb-row", make, download if self._zipped == documents else None)
        yield None if is_saved else notice("caution", "Save first: the zip holds what is saved")
        yield tag("p", "Unpack it on any web host, and send its address with this at the end:")
        yield _snippet("the address's end", f"?pack={pack.id}")

    def _server(self, pack: Pack) -> Iterator[Content]:
        # A terminal in JupyterLab need not have the workbench's environment on its PATH.
        start = f"cd {shlex.quote(str(self._tool.workspace))}\n{shlex.join([*_PROGRAM, 'play'])}"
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
        said, words = [], [*_PROGRAM, "export", "-o", _ZIP]
        # A kernel asks for colours, which would come as escape codes.
        env = {name: value for name, value in os.environ.items() if name != "FORCE_COLOR"}
        with Popen(words, cwd=folder.parent, env=env, stdout=PIPE, stderr=STDOUT, text=True) as run:
            for line in run.stdout or ():
                said.append(line.strip())
                announce("Packing the game" if "sound" in "".join(said) else "Checking the levels")
        if run.returncode:
            raise InputError(f"no zip was made. {' '.join(said[-_LAST_LINES:])}")
        self._zipped, path = self._tool.draft.documents, folder.parent / _ZIP
        return f"Wrote {path}, {path.stat().st_size / 1e6:.1f} MB"

    def _download(self) -> None:
        self._tool.download(_ZIP, read_bytes(self._tool.workspace / _ZIP, _MAX_ZIP))


def _snippet(name: str, text: str) -> Html:
    return tag("div.wb-row", tag("pre", text, tabindex=0), copier("Copy", text, f"Copy {name}"))
