"""Starting a pack from rules alone, or from a file of boards."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lightsout.board import Board
from lightsout.design.building.finder import pinned_pick
from lightsout.design.building.pack_generator import build_pack, first_source
from lightsout.design.building.pack_source import Heading, PackSource, check_length, fits
from lightsout.design.building.pack_source_file import source_path, source_text
from lightsout.design.building.saving import folder_stars
from lightsout.design.players.weights_file import read_weights
from lightsout.design.words import rules_text
from lightsout.errors import InputError, located
from lightsout.formats.boards import BoardOptions, Entry, read_boards
from lightsout.formats.files import write_atomically
from lightsout.formats.pack_file import pack_path, pack_text
from lightsout.packs import MAX_PACK_LEVELS, Pack
from lightsout.paths import levels_folder
from lightsout.rules import Rules
from lightsout.solver import Unsolvable

DEFAULT_RULES = Rules(5, 5)


def new_pack(
    pack_id: str,
    rules: Rules | None = None,
    length: int | None = None,
    *,
    boards: Path | str | list[Entry] | None = None,
    title: str = "",
    description: str = "",
    folder: Path | str | None = None,
    encoding: str | None = None,
    ignore_columns: Sequence[str] = (),
) -> Pack:
    """Write the source `packs/ID.toml` in a `levels` folder, and build `ID.json` beside it.

    The pack gets a curve that suits its `rules`, of 20 levels unless `length` is given. With
    `boards`, which is a file or what `parse_boards` gives, it lists the first `length` of those
    instead, under their own rules unless `rules` is given. A pack that exists is never replaced.
    `encoding` and `ignore_columns` say how to read the file.

    >>> from tempfile import TemporaryDirectory
    >>> from lightsout import Board
    >>> heart = Board.parse("_#_#_ ##### ##### _###_ __#__").rules
    >>> with TemporaryDirectory() as folder:
    ...     pack = new_pack("hearts", heart, 8, folder=folder)
    >>> pack.title, pack.levels[0].id, pack.levels[0].optimal
    ('Hearts', 'hearts_01', 1)
    """
    folder = Path(folder or levels_folder())
    title = title.strip() or pack_id.replace("-", " ").replace("_", " ").title()
    pack = Heading(pack_id, title, rules or DEFAULT_RULES, description.strip())
    paths = source_path(folder, pack_id), pack_path(folder, pack_id)
    if existing := [path for path in paths if path.exists()]:
        raise InputError(
            f"{existing[0]}: this pack exists already; choose another id, or delete its files"
        )
    if length is not None:
        check_length(length)
    weights = read_weights(folder)
    if boards is None:
        source = first_source(pack, length, weights)
    elif isinstance(boards, list):
        source = _listing(pack, boards, rules, length)
    else:
        entries = _read(
            Path(boards), rules, encoding, BoardOptions(ignore_columns=tuple(ignore_columns))
        )
        with located(boards):
            source = _listing(pack, entries, rules, length)
    built = build_pack(source, folder_stars(folder), weights)
    write_atomically(dict(zip(paths, (source_text(source), pack_text(built)), strict=True)))
    return built


def _read(
    path: Path, rules: Rules | None, encoding: str | None, options: BoardOptions
) -> list[Entry]:
    if rules is None:
        return read_boards(path, options=options, encoding=encoding)
    shape = rules.shape if isinstance(rules.shape, str) else "plus"
    options = replace(options, shape=shape, wrap=rules.wrap, size=(rules.width, rules.height))
    return read_boards(path, rules.states, options, encoding)


def _listing(
    pack: Heading, entries: list[Entry], rules: Rules | None, length: int | None
) -> PackSource:
    if length and length > len(entries):
        raise InputError(f"{length:,} levels were asked for, and there are {len(entries):,} boards")
    if len(entries := entries[:length]) > MAX_PACK_LEVELS:
        raise InputError(
            f"there are {len(entries):,} boards, and a pack holds {MAX_PACK_LEVELS:,} at most; "
            "give a number of levels to take the first ones"
        )
    boards: list[Board] = []
    for entry in entries:
        with located(entry.place or "the board"):
            board, own = entry.board, entry.board.rules
            if not boards and rules is None:
                pack = replace(pack, rules=replace(own, holes=frozenset(), goal=None))
            if not fits(board, pack.rules):
                raise InputError(
                    f"this board is {rules_text(own)}, and the pack is {rules_text(pack.rules)}; "
                    "only holes and goals may differ within a pack"
                )
            holes, goal = own.holes or pack.rules.holes, own.goal or pack.rules.goal
            if (holes, goal) != (own.holes, own.goal):
                board = replace(board, rules=replace(own, holes=holes, goal=goal))
            try:
                pinned_pick(board)
            except Unsolvable:
                raise InputError("the board cannot be solved, so it cannot be a level") from None
        boards.append(board)
    return PackSource.from_boards(pack, boards)
