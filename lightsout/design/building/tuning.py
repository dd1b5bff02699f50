"""The edits that a designer makes to packs: curves, order, pins, rules and stars, and new packs."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lightsout import Rules, Unsolvable, packs, solve
from lightsout.board import Board, canonical
from lightsout.design.building import source_files as files
from lightsout.design.building.built import marks_of
from lightsout.design.building.draft import locked
from lightsout.design.building.generator import build_pack, par_of, with_first_curve
from lightsout.design.building.measures import figure_of, load_measures
from lightsout.design.building.saving import Change, LevelsDraft, SetName, check_free, compared
from lightsout.design.building.source import MAX_KEY, Curves, PackSlot, PackSource
from lightsout.design.players.weights_file import WEIGHTS_FILE, read_weights
from lightsout.design.words import rules_text
from lightsout.errors import InputError, located
from lightsout.formats.boards import BoardOptions, Entry, read_boards
from lightsout.formats.files import write_atomically
from lightsout.formats.pack_file import pack_path, pack_text
from lightsout.packs import LEVELS_PER_SET, MAX_PACK_LEVELS, VARIANTS, Pack, plays_alike
from lightsout.paths import levels_folder
from lightsout.play.sight import Weights
from lightsout.scoring import DEFAULT_THRESHOLDS


class Tuning(LevelsDraft):
    """Retunes and sequences the packs of a `levels` folder, the classic sets among them.

    The files change only on `save`. "Before" is how they were opened. A pack is named by its id or
    its `Variant`, and levels count from 1. An edit that cannot be built is refused with an
    InputError, except in `change` and `put`, so that a slider may pass through such a draft.

    >>> tuning = Tuning()
    >>> before = tuning.after("5x5-2").levels
    >>> tuning.swap("5x5-2", 12, 17)
    >>> tuning.after("5x5-2").levels[11].board == before[16].board
    True
    >>> tuning.mark_breather("5x5-2", 19)
    >>> [change.after.number for change in tuning.changes(tuning.after("5x5-2"))]
    [12, 17, 19]
    """

    def _read_texts(self) -> dict[str, str]:
        load_measures(self.folder)
        return super()._read_texts()

    def changes(self, after: Pack) -> list[Change]:
        """The levels that have another board than before."""
        changes = compared(after.id, self.opened(after.id), after).changes
        return [change for change in changes if change.before and change.after]

    def pins(self, name: SetName) -> dict[int, Board]:
        return self.source(name).pins

    def put(self, source: PackSource) -> None:
        """Draft this source, even if it cannot be built."""
        self.change(self.draft.with_pack(source))

    def _take(self, source: PackSource) -> None:
        self._build(source)
        self.put(source)

    def retune(self, name: SetName, stretch: str = "curve", **settings: Any) -> None:
        """Change a curve: `retune("torus", clicks=(1, 9))` or `retune("5x5-2", "easy", …)`."""
        self._take(self.source(name).retuned(stretch, **settings))

    def set_stars(self, pack: SetName | None = None, **percents: int) -> None:
        """Such as `set_stars(three=95, two=75)`: for `pack` alone, or else the shared ones."""
        if pack is None:
            return self.change(replace(self.draft, stars=replace(self.draft.stars, **percents)))
        stars = self.source(pack).stars or self.draft.stars
        return self.put(replace(self._own_pack(pack), stars=replace(stars, **percents)))

    def share_stars(self, pack: SetName) -> None:
        """Hand a pack back to the star thresholds of the classic sets."""
        self.put(replace(self._own_pack(pack), stars=None))

    def set_text(self, name: SetName, **texts: str) -> None:
        """Such as `set_text("hearts", title="Hearts", description="Every board is a heart.")`."""
        fields: dict[str, Any] = {key: text.strip() for key, text in texts.items()}
        self.put(replace(self._own_pack(name), **fields))

    def set_weights(self, weights: Weights, note: str = "") -> None:
        """Draft the simulated players' weights. No built board changes until `rebuild`."""
        self.edit({WEIGHTS_FILE: {"fit": (weights, note)}})

    def set_rules(self, name: SetName, rules: Rules, *, unpin: bool = False) -> None:
        """Give a pack other rules. Boards drawn for the old ones go only if `unpin` allows it.

        Levels keep their own rules, and their outlines and goals where those still fit.
        """
        if (shared := (source := self._own_pack(name)).rules) == rules:
            return
        fits_still = (rules.layout, rules.states) == (shared.layout, shared.states)
        slots, drawn = [], []
        for number, slot in enumerate(source.slots, 1):
            if (own := slot.rules) and plays_alike(own, shared):
                own = replace(rules, holes=own.holes, goal=own.goal) if fits_still else None
            slots.append(replace(source.holding(slot, None, number), rules=own))
            if slot.board or (slot.rules and not own):
                drawn.append(str(number))
        changed = replace(source, rules=rules, slots=tuple(slots))
        if drawn and not unpin:
            raise InputError(
                f"under these rules, what was drawn for level {', '.join(drawn)} would be "
                "another puzzle; hand those levels back to the curve first"
            )
        self._take(changed)

    def new_pack(
        self, pack_id: str, rules: Rules | None = None, length: int | None = None, **others: Any
    ) -> Pack:
        """Draft a pack, from the arguments that `lightsout.design.new_pack` takes."""
        if pack_id in self.draft.packs and not self.source(pack_id).variant:
            raise InputError(f"the pack {pack_id} exists already; choose another id")
        if pack_id not in self.saved.packs:
            check_free(self.folder, pack_id)
            self._opened.pop(pack_id, None)
        self._take(_first_source(pack_id, rules, length, self.draft.weights, **others))
        self.opened(pack_id)
        return self.after(pack_id)

    def delete_pack(self, name: SetName) -> None:
        self.edit({files.source_name(self._own_pack(name).id): None})

    def _own_pack(self, name: SetName) -> PackSource:
        if (source := self.source(name)).variant:
            raise InputError(
                f"a classic set always has {LEVELS_PER_SET} levels in three tiers, and its own "
                "name and rules; this can only be done to a pack"
            )
        return source

    def swap(self, name: SetName, first: int, second: int) -> None:
        """Let two levels change places. In a classic set, this pins both."""
        self._rearrange(self.source(name), {first: second, second: first})

    def move(self, name: SetName, number: int, to: int) -> None:
        """Make level `number` level `to`; those between shift. In a classic set, this pins them."""
        source, step = self.source(name), 1 if to > number else -1
        for each in (number, to):
            source.slot(each)
        self._rearrange(source, {n: n + step for n in range(number, to, step)} | {to: number})

    def _rearrange(self, source: PackSource, origins: Mapping[int, int]) -> None:
        """Put in each of these places the level that stands at its origin."""
        moved = {n: source.slot(origin) for n, origin in origins.items() if n != origin}
        if not source.variant:
            slots = (moved.get(number, slot) for number, slot in enumerate(source.slots, 1))
            return self._take(replace(source, slots=tuple(slots)))
        # A classic level's id is that of its place, so only the board can move.
        levels = self._build(source).levels
        for number, slot in moved.items():
            level = levels[slot.key - 1]
            source = source.with_slot(number, breather=slot.breather).with_pin(number, level.board)
            advice = "widen that tier's range first"
            source.check_par(number, level.optimal, advice, f"level {level.number}")
        return self._take(source)

    def insert(self, pack: SetName, number: int, board: Board | None = None) -> None:
        """Give a pack a new level `number`: `board`, or else one that suits its neighbours."""
        # Drawn at random, since another draft or another branch may be adding levels too.
        slot = PackSlot(MAX_KEY - secrets.randbelow(MAX_KEY * 9 // 10))
        source = self._own_pack(pack).spliced(number, 0, slot).with_pin(number, board)
        if board:
            _solved_par(board)
            _check_new(board, self.after(pack))
        self._take(source)

    def delete(self, pack: SetName, level: int | str) -> None:
        """Take a level out of a pack, by its number or its id. That id is never used again."""
        source = self._own_pack(pack)
        ids = [source.id_of(slot) for slot in source.slots]
        if isinstance(level, str) and level not in ids:
            raise InputError(f"{source.id} has no level {level[:50]}; it may be deleted already")
        self._take(source.spliced(ids.index(level) + 1 if isinstance(level, str) else level, 1))

    def mark_breather(self, name: SetName, number: int, breather: bool = True) -> None:
        """Mark a level as a rest. Unless it is pinned, it gets an easier board."""
        self._take(self.source(name).with_slot(number, breather=breather))

    def best_slot(self, board: Board, name: SetName | None = None) -> int | None:
        """Among the levels of `board`'s par, the one nearest to it in surprisal."""
        with suppress(InputError):
            par, levels = solve(board).clicks, self.after(name or _classic_set(board)).levels
            bits = partial(figure_of, name="surprisal", weights=self.draft.weights)
            gaps = {v.number: abs(bits(v.board) - bits(board)) for v in levels if v.optimal == par}
            return min(gaps, key=gaps.__getitem__, default=None)
        return None

    def with_pinned(self, number: int, board: Board, name: SetName | None = None) -> Pack:
        """The pack as it would be with `board` pinned; InputError where that cannot be done."""
        source = self.source(name or _classic_set(board)).with_pin(number, board)
        par, drafted = _solved_par(board), self.after(source.id)
        source.check_par(number, par)
        # A board that the draft has moved may always come home; its new level is then refilled.
        homes = {old.id for old in self.opened(source.id).levels if old.board == board}
        if drafted.levels[number - 1].id not in homes:
            _check_new(board, drafted, number)
        return self._build(source)

    def pin(self, number: int, board: Board, name: SetName | None = None) -> None:
        """Pin `board` into the pack `name`, or else its classic set, if it can be a level."""
        self._take(self.source(self.with_pinned(number, board, name).id).with_pin(number, board))

    def unpin(self, name: SetName, number: int) -> None:
        """Hand a level back to its curve."""
        self._take(self.source(name).with_pin(number, None))


def _classic_set(board: Board) -> str:
    if names := [variant.name for variant in VARIANTS if variant.rules == board.rules]:
        return names[0]
    raise InputError(
        "the game's sets hold 4×4, 5×5 and 6×6 boards with 2 or 3 states, the plus shape, "
        "no wrap-around and no locks; any other board can go into a pack"
    )


def _solved_par(board: Board) -> int:
    try:
        return solve(board).clicks
    except Unsolvable:
        raise InputError("an unsolvable board cannot be a level") from None


def _check_new(board: Board, pack: Pack, replacing: int = 0) -> None:
    key = canonical(board)
    twins = [level.number for level in pack.levels if canonical(level.board) == key]
    if twins and replacing not in twins:
        raise InputError(f"this board is already level {twins[0]}, maybe turned")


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
    check_free(folder := Path(folder or levels_folder()), pack_id)
    has_stars = (folder / files.CURVES).exists()
    stars = files.read_curves(folder).stars if has_stars else DEFAULT_THRESHOLDS
    curves = Curves({}, stars, read_weights(folder))
    source = _first_source(pack_id, rules, length, curves.weights, **others)
    pack = build_pack(source, curves)
    texts = {
        folder / files.source_name(pack_id): files.write_pack(files.pack_document(source)),
        pack_path(folder, pack_id): pack_text(pack, marks_of(pack, source, curves)),
    }
    with locked(folder):
        check_free(folder, pack_id)  # someone may have taken the id while the pack was being built
        write_atomically(texts)
    return pack


def _first_source(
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
    source = PackSource(pack_id, title, rules or Rules(5, 5), description=description.strip())
    if length is not None:
        packs.check_length(length)
    if boards is None:
        return with_first_curve(source, length, weights)
    if not isinstance(boards, Path | str):
        return _listing(source, list(boards), rules, length)
    like = source.rules
    options = BoardOptions(
        shape=like.shape if isinstance(like.shape, str) else "plus",
        wrap=like.wrap,
        size=(like.width, like.height) if rules and rules.is_grid else None,
        ignore_columns=tuple(ignore_columns),
        layout=like.layout.kind,
        lit_only=like.lit_only,
    )
    entries = read_boards(Path(boards), like.states, options, encoding)
    with located(boards):
        return _listing(source, entries, rules, length)


def _listing(
    pack: PackSource, given: Sequence[object], rules: Rules | None, length: int | None
) -> PackSource:
    """`pack` as a list of these boards. Unless it was given `rules`, it takes the first one's."""
    if length and length > len(given):
        raise InputError(f"{length:,} levels were asked for, and there are {len(given):,} boards")
    if len(given := given[:length]) > MAX_PACK_LEVELS:
        raise InputError(
            f"there are {len(given):,} boards, and a pack holds {MAX_PACK_LEVELS:,} at most; "
            "give a number of levels to take the first ones"
        )
    slots = []
    for number, entry in enumerate(given, 1):
        board, place = (entry.board, entry.place) if isinstance(entry, Entry) else (entry, "")
        if not isinstance(board, Board):
            raise InputError(
                f"board {number} is not a Board; make one from its text with Board.parse"
            )
        with located(place or f"board {number}"):
            own = board.rules
            if number == 1 and rules is None:
                pack = replace(pack, rules=replace(own, holes=frozenset(), goal=None))
            packs.check_fits(own)
            if rules and not plays_alike(own, rules):
                raise InputError(
                    f"this board is {rules_text(own)}, and the pack is {rules_text(rules)}; "
                    "give the pack no rules, and each board keeps its own"
                )
            holes, goal = own.holes or pack.rules.holes, own.goal or pack.rules.goal
            if (holes, goal) != (own.holes, own.goal):
                board = replace(board, rules=replace(own, holes=holes, goal=goal))
            try:
                par_of(board)
            except Unsolvable:
                raise InputError("the board cannot be solved, so it cannot be a level") from None
        slots.append(pack.holding(PackSlot(number), board, number))
    return pack.spliced(1, 0, *slots)
