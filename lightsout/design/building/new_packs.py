"""Starting a pack from rules alone, or from a file of boards."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lightsout.board import Board
from lightsout.design.building.built import marks_of
from lightsout.design.building.draft import locked
from lightsout.design.building.finder import pinned_pick
from lightsout.design.building.generator import build_pack, with_first_curve
from lightsout.design.building.source import Curves, PackSource, fits
from lightsout.design.building.source_files import CURVES, new_pack_text, read_curves, source_name
from lightsout.design.players.weights_file import read_weights
from lightsout.design.words import rules_text
from lightsout.errors import InputError, located
from lightsout.formats.boards import BoardOptions, Entry, read_boards
from lightsout.formats.files import write_atomically
from lightsout.formats.pack_file import pack_path, pack_text
from lightsout.packs import MAX_PACK_LEVELS, Pack, check_fits, check_heading, check_length
from lightsout.paths import levels_folder
from lightsout.play.sight import Weights
from lightsout.rules import Rules
from lightsout.scoring import DEFAULT_THRESHOLDS
from lightsout.solver import Unsolvable

DEFAULT_RULES = Rules(5, 5)
RESERVED_ID = "campaign"


def new_pack(
    pack_id: str,
    rules: Rules | None = None,
    length: int | None = None,
    *,
    folder: Path | str | None = None,
    **others: Any,
) -> Pack:
    """Write the source `packs/ID.toml` in a `levels` folder, and build `ID.json` beside it.

    The pack gets a curve that suits its `rules`, of 20 levels unless `length` is given. It may have
    a `title` and a `description`. With `boards`, which is a file, some Boards or what
    `parse_boards` gives, it lists the first `length` of those instead, under their own rules unless
    `rules` is given. `encoding` and `ignore_columns` say how to read the file. A pack that exists
    is never replaced.

    >>> from tempfile import TemporaryDirectory
    >>> from lightsout import Board
    >>> heart = Board.parse("_#_#_ ##### ##### _###_ __#__").rules
    >>> with TemporaryDirectory() as folder:
    ...     pack = new_pack("hearts", heart, 8, folder=folder)
    >>> pack.title, pack.levels[0].id, pack.levels[0].optimal
    ('Hearts', 'hearts_01', 1)
    """
    folder = Path(folder or levels_folder())
    check_free(folder, pack_id)
    stars = read_curves(folder).stars if (folder / CURVES).exists() else DEFAULT_THRESHOLDS
    curves = Curves({}, stars, read_weights(folder))
    source = first_source(pack_id, rules, length, curves.weights, **others)
    pack = build_pack(source, curves)
    texts = {
        folder / source_name(pack_id): new_pack_text(source),
        pack_path(folder, pack_id): pack_text(pack, marks_of(pack, source, curves)),
    }
    with locked(folder):
        check_free(folder, pack_id)  # someone may have taken the id while the pack was being built
        write_atomically(texts)
    return pack


def check_free(folder: Path, pack_id: str) -> None:
    """Refuse an id that a new pack cannot have."""
    check_heading(pack_id, "title", "", DEFAULT_RULES)
    if pack_id == RESERVED_ID:
        raise InputError("playtest logs give the id campaign to the campaign; choose another id")
    for path in (folder / source_name(pack_id), pack_path(folder, pack_id)):
        if path.exists():
            raise InputError(
                f"{path}: this pack exists already; choose another id, or delete its files"
            )


def first_source(
    pack_id: str,
    rules: Rules | None,
    length: int | None,
    weights: Weights,
    *,
    boards: Path | str | Iterable[Board | Entry] | None = None,
    title: str = "",
    description: str = "",
    encoding: str | None = None,
    ignore_columns: Sequence[str] = (),
) -> PackSource:
    """The source of a new pack, as `new_pack` describes it."""
    title = title.strip() or pack_id.replace("-", " ").replace("_", " ").title()
    source = PackSource(pack_id, title, rules or DEFAULT_RULES, description=description.strip())
    if length is not None:
        check_length(length)
    if boards is None:
        return with_first_curve(source, length, weights)
    if not isinstance(boards, Path | str):
        return _listing(source, [_placed(*each) for each in enumerate(boards, 1)], rules, length)
    entries = _read(
        Path(boards), rules, encoding, BoardOptions(ignore_columns=tuple(ignore_columns))
    )
    with located(boards):
        return _listing(source, [_placed(*each) for each in enumerate(entries, 1)], rules, length)


def _placed(number: int, given: object) -> tuple[str, Board]:
    """A board, and how a message names it."""
    if isinstance(given, Entry):
        return given.place or f"board {number}", given.board
    if not isinstance(given, Board):
        raise InputError(f"board {number} is not a Board; make one from its text with Board.parse")
    return f"board {number}", given


def _read(
    path: Path, rules: Rules | None, encoding: str | None, options: BoardOptions
) -> list[Entry]:
    if rules is None:
        return read_boards(path, options=options, encoding=encoding)
    shape = rules.shape if isinstance(rules.shape, str) else "plus"
    size, kind = (rules.width, rules.height) if rules.is_grid else None, rules.layout.kind
    options = replace(options, shape=shape, wrap=rules.wrap, size=size)
    options = replace(options, layout=kind, lit_only=rules.lit_only)
    return read_boards(path, rules.states, options, encoding)


def _listing(
    pack: PackSource, entries: list[tuple[str, Board]], rules: Rules | None, length: int | None
) -> PackSource:
    if length and length > len(entries):
        raise InputError(f"{length:,} levels were asked for, and there are {len(entries):,} boards")
    if len(entries := entries[:length]) > MAX_PACK_LEVELS:
        raise InputError(
            f"there are {len(entries):,} boards, and a pack holds {MAX_PACK_LEVELS:,} at most; "
            "give a number of levels to take the first ones"
        )
    boards: list[Board] = []
    for place, given in entries:
        with located(place):
            board, own = given, given.rules
            if not boards and rules is None:
                pack = replace(pack, rules=replace(own, holes=frozenset(), goal=None))
            check_fits(own)
            if rules and not fits(board, rules):
                raise InputError(
                    f"this board is {rules_text(own)}, and the pack is {rules_text(pack.rules)}; "
                    "give the pack no rules, and each board keeps its own"
                )
            holes, goal = own.holes or pack.rules.holes, own.goal or pack.rules.goal
            if (holes, goal) != (own.holes, own.goal):
                board = replace(board, rules=replace(own, holes=holes, goal=goal))
            try:
                pinned_pick(board)
            except Unsolvable:
                raise InputError("the board cannot be solved, so it cannot be a level") from None
        boards.append(board)
    check_length(len(boards))
    return pack.with_boards(boards)
