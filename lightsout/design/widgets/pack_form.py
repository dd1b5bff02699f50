"""The form that starts a pack, or changes its rules or those of one of its levels."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from lightsout import Board, Rules
from lightsout.design.building.generator import DEFAULT_LENGTH
from lightsout.design.building.saving import RESERVED_ID
from lightsout.design.building.source import PackSlot
from lightsout.design.building.tuning import Tuning
from lightsout.design.widgets.controls import Field, Refusals, Upload, read_number, setter
from lightsout.design.widgets.drawing import GraphPad, painter, rule_controls
from lightsout.design.widgets.parts import GAP, choices, command, heading, picture
from lightsout.design.widgets.tool import View
from lightsout.design.words import counted, rules_text
from lightsout.errors import InputError, located
from lightsout.formats.boards import BoardOptions, Entry, parse_boards
from lightsout.layout import Graph, Layout
from lightsout.packs import MAX_PACK_LEVELS, MAX_PACK_SIDE, PACK_ID
from lightsout.play import edits
from lightsout.ui.runtime.markup import Content, Html, action, button, flag, tag

_BRUSHES = {"Paint holes": edits.hole_toggled, "Paint the goal": edits.goal_painted}
_ID_LENGTH = 24
_SAMPLES = 9  # boards of a file that are shown
_KEEPS_LIGHTS = "The level keeps these lights, so they must be solvable under the new rules"


def _in_heart(x: float, y: float) -> bool:
    """Two round lobes above a point."""
    return (abs(x) - 0.5) ** 2 + (y + 0.42) ** 2 <= 0.28 if y < -0.3 else abs(x) + y <= 1.01


# Whether a cell's middle is inside, where the board runs from -1 to 1, rightward and downward.
_OUTLINES: dict[str, Callable[[float, float], bool]] = {
    "Full": lambda _x, _y: True,
    "Heart": _in_heart,
    "Diamond": lambda x, y: abs(x) + abs(y) <= 1.01,
    "Circle": lambda x, y: x * x + y * y <= 1,
    "Cross": lambda x, y: min(abs(x), abs(y)) < 0.39,
    "Ring": lambda x, y: max(abs(x), abs(y)) > 0.39,
}


def _outside(outline: str, layout: Layout) -> set[int]:
    (width, height), is_inside = layout.size, _OUTLINES[outline]
    centres = enumerate(layout.centres)
    return {n for n, (x, y) in centres if not is_inside(2 * x / width - 1, 2 * y / height - 1)}


def free_id(title: str, taken: Collection[str]) -> str:
    """An id that reads like the title."""
    plain = unicodedata.normalize("NFKD", title.casefold()).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall("[a-z0-9]+", plain))[:_ID_LENGTH].rstrip("-") or "pack"
    names = (stem if n == 1 else f"{stem}-no{n}" for n in count(1))
    return next(n for n in names if n not in (*taken, RESERVED_ID) and PACK_ID.fullmatch(n))


class PackForm:
    """`drafted` is given the pack's id, once the draft has it."""

    def __init__(self, tuning: Tuning, refusals: Refusals, drafted: Callable[[str], None]) -> None:
        self._tuning, self._refusals, self._drafted = tuning, refusals, drafted
        self.is_open = False
        self._id: str | None = None  # of the pack whose rules are being changed
        self._number: int | None = None  # of its level, if only that one's are
        self._board, self._pad = Board.dark(Rules(7, 7)), GraphPad(self._put)
        self._outline, self._brush = "", next(iter(_BRUSHES))
        self._title, self._about, self._length = "", "", DEFAULT_LENGTH
        self._file: Upload | None = None
        self._entries: list[Entry] = []
        self._refused: Rules | None = None  # rules that the pack's pins stand against

    def start_pack(self, rules: Rules | None = None) -> None:
        """Start from `rules`, as far as a pack can have them."""
        if rules:
            shape = rules.shape if isinstance(rules.shape, str) else "plus"
            sides = {"width": rules.width, "height": rules.height} if rules.is_grid else {}
            fitted = {name: min(max(side, 2), MAX_PACK_SIDE) for name, side in sides.items()}
            self._put(edits.with_rules(Board.dark(rules), shape=shape, **fitted))
        self.is_open, self._id = True, None

    def change_rules(self, pack_id: str, number: int | None = None) -> None:
        source = self._tuning.source(pack_id)
        slot = source.slot(number) if number else PackSlot(0)
        self._drop_file()
        self._put(slot.board or Board.dark(slot.rules or source.rules))
        self.is_open, self._id, self._number, self._refused = True, pack_id, number, None

    def _put(self, board: Board) -> None:
        self._board, self._outline = board, ""

    def close(self) -> None:
        self.is_open = False

    def _set_rules(self, settings: dict[str, Any]) -> None:
        board = self._board
        if "layout" in settings:  # holes cut from one layout mean nothing on another
            board = edits.with_holes(board, ())
            self._outline *= _has_outlines(settings["layout"])
        board = edits.with_rules(board, **settings)
        if self._file:
            self._entries = _entries(self._file, board.rules)
        self._board = board
        if self._outline:
            self._cut(self._outline)

    def _cut(self, outline: str) -> None:
        self._board = edits.with_holes(self._board, _outside(outline, self._board.rules.layout))
        self._outline = outline

    def _paint(self, cell: int) -> None:
        board = _BRUSHES[self._brush](self._board, cell)
        if board.rules.holes != self._board.rules.holes:
            self._outline = ""
        self._board = board

    def _set_goal(self, word: str) -> None:
        self._board = self._board.with_goal(word)

    def _read(self, files: list[Upload]) -> str:
        self._entries, self._file = _entries(files[0], self._board.rules), files[0]
        self._length = min(len(self._entries), MAX_PACK_LEVELS)
        return f"Read {counted(len(self._entries), 'board')}. They become the levels, in order"

    def _drop_file(self) -> None:
        self._entries, self._file, self._length = [], None, DEFAULT_LENGTH

    def _create(self) -> str:
        self._refusals.check()
        if not (title := self._title.strip()):
            raise InputError("give the pack a title")
        files = (path.stem for path in (self._tuning.folder / "packs").glob("*"))
        pack = self._tuning.new_pack(
            free_id(title, {*files, *self._tuning.draft.packs}),
            None if self._file else self._board.rules,
            self._length,
            boards=self._entries or None,
            title=title,
            description=self._about,
        )
        self._title = self._about = ""
        self._drop_file()
        self.close()
        self._drafted(pack.id)
        return f"Made the pack {title}, with {counted(len(pack.levels), 'level')}. Not saved yet"

    def _apply(self, pack_id: str, *, unpin: bool) -> str:
        rules, source = self._board.rules, self._tuning.source(pack_id)
        self._refused = rules if any(slot.board or slot.rules for slot in source.slots) else None
        self._tuning.set_rules(pack_id, rules, unpin=unpin)
        self.close()
        self._drafted(pack_id)
        return f"The pack is now {rules_text(rules)}. Not saved yet"

    def _apply_to_level(self, pack_id: str, number: int, *, own: bool) -> str:
        source = self._tuning.source(pack_id)
        rules = self._board.rules if own else source.rules
        if number in source.pins:
            self._tuning.pin(number, self._board, pack_id)
        else:
            differing = None if rules == source.rules else rules
            self._tuning.put(source.with_slot(number, rules=differing))
        self.close()
        self._tuning.after(pack_id)  # which says so, if no board can be found under these rules
        return f"Level {number} is now {rules_text(rules)}. Not saved yet"

    @property
    def _keeps_lights(self) -> bool:
        return bool(self._id and self._number in self._tuning.source(self._id).pins)

    def view(self) -> View:
        rules, sides = self._board.rules, range(2, MAX_PACK_SIDE + 1)
        if self._file:
            outlines: Content = tag("p", "The boards bring their own size, holes and goals.")
            samples = (picture(entry.board) for entry in self._entries[:_SAMPLES])
            title = heading(self._file.name, counted(len(self._entries), "board"))
            canvas = tag("div", title, tag("div.wb-gallery", samples))
        else:
            title = heading("Outline", "or paint your own")
            tiles = tag("div.wb-outlines", self._outline_tiles())
            outlines = tag("div", title, tiles) if _has_outlines(rules.layout) else None
            canvas = tag("div.wb-drawing", self._drawing())
        if self._id:
            level = f"level {self._number} of " if self._number else ""
            top: Content = tag("h3", f"The rules of {level}{self._tuning.source(self._id).title}")
            commands = self._changing_commands(self._id)
            advice = "Other rules give other boards. The levels keep their ids and their order"
            if self._keeps_lights:
                top = top, tag("div.wb-portrait", picture(self._board))
                advice = _KEEPS_LIGHTS
        else:
            top, commands = self._naming(), self._creating_commands()
            advice = "Name the pack and shape its board. Its levels are made for you"
        settings = tag("div.wb-line", rule_controls(self._set_rules, rules, sides))
        form = tag("div.wb-form", top, settings, outlines, tag("div.wb-row", commands))
        return View(tag("div.wb-new-pack", form, canvas), ("plain", advice), can_save=False)

    def _naming(self) -> Content:
        read = partial(read_number, within=(1, MAX_PACK_LEVELS))
        title = Field("Title", setter(self, "_title")).text(self._title, "what players will see")
        length = Field("Levels", setter(self, "_length")).number(self._length, read)
        about = Field("Description", setter(self, "_about")).text(self._about, "optional")
        return tag("div.wb-line", title, length), tag("div.wb-line", about)

    def _creating_commands(self) -> Iterator[Content]:
        yield Field("Take boards from a file", self._read).upload()
        yield command("Drop the file", action(self._drop_file)) if self._file else None
        yield GAP, command("Cancel", action(self.close))
        yield command("Create pack", action(self._create), primary=True, once=True)

    def _changing_commands(self, pack_id: str) -> Iterator[Content]:
        if self._number:
            shared = action(self._apply_to_level, pack_id, self._number, own=False)
            yield None if self._keeps_lights else command("Use the pack's", shared, once=True)
            does = action(self._apply_to_level, pack_id, self._number, own=True)
        else:
            if self._refused == self._board.rules:
                unpin = action(self._apply, pack_id, unpin=True)
                yield command("Unpin them and change", unpin, once=True)
            does = action(self._apply, pack_id, unpin=False)
        yield GAP, command("Cancel", action(self.close))
        yield command("Change the rules", does, primary=True, once=True)

    def _outline_tiles(self) -> Iterator[Html]:
        rules = self._board.rules
        for name in _OUTLINES:
            cut = Rules.on(rules.layout).with_holes(_outside(name, rules.layout))
            face = picture(Board(cut, tuple(int(n in cut.lights) for n in range(cut.cell_count))))
            is_chosen = flag(name == self._outline or (name == "Full" and not rules.holes))
            does = action(self._cut, name)
            yield button("", does, face, name, aria_label=name, aria_pressed=is_chosen)

    def _drawing(self) -> Iterator[Content]:
        layout, brushes = self._board.rules.layout, {name: name for name in _BRUSHES}
        brushes |= {"Paint holes": "Draw the graph"} if isinstance(layout, Graph) else {}
        yield choices("Brush", setter(self, "_brush"), brushes, self._brush)
        if isinstance(layout, Graph) and self._brush == "Paint holes":
            yield self._pad.view(self._board, layout)
            return
        yield painter(self._board.goal, self._paint)
        goals = (command(f"All {word}", action(self._set_goal, word)) for word in ("off", "on"))
        remark = tag("small", "This is the board that wins.")
        yield tag("div.wb-row", remark, GAP, goals)


def _has_outlines(layout: Layout) -> bool:
    return not layout.faces and not isinstance(layout, Graph)


def reading_options(rules: Rules) -> BoardOptions:
    """A board's text is read in the layout on show. A graph's file brings its own."""
    kind = "square" if isinstance(rules.layout, Graph) else rules.layout.kind
    return BoardOptions(layout=kind, lit_only=rules.lit_only)


def _entries(file: Upload, rules: Rules) -> list[Entry]:
    text = file.text()
    with located(file.name):
        options = replace(reading_options(rules), shape=str(rules.shape), wrap=rules.wrap)
        return parse_boards(text, rules.states, options)
