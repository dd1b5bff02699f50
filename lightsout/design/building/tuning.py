"""The draft of a folder's packs: their sources, and the levels before and after a save."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeAlias

from lightsout.board import Board
from lightsout.design.building.built import (
    Built,
    Change,
    PackChange,
    boards_of,
    compared,
    has_same_levels,
    marks_of,
    parse_built,
)
from lightsout.design.building.draft import Documents, Draft
from lightsout.design.building.earlier_builds import KEPT, KEPT_LIMIT, earlier_boards
from lightsout.design.building.finder import pinned_pick
from lightsout.design.building.generator import build_pack
from lightsout.design.building.measures import figure_of
from lightsout.design.building.new_packs import check_free, first_source
from lightsout.design.building.source import Curves, Kept, PackSource, span_text
from lightsout.design.building.source_files import (
    CURVES,
    KINDS,
    PLAYERS,
    curves_document,
    curves_of,
    holds_packs_alone,
    pack_document,
    pack_of,
    read_curves,
    source_name,
)
from lightsout.design.waiting import announced
from lightsout.errors import InputError, located, warn
from lightsout.formats.files import read_game_text, read_toml_text
from lightsout.formats.pack_file import MAX_BYTES, pack_path, pack_text
from lightsout.packs import LEVELS_PER_SET, VARIANTS, Pack, Variant
from lightsout.paths import levels_folder
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights
from lightsout.rules import Rules
from lightsout.scoring import DEFAULT_THRESHOLDS
from lightsout.solver import Unsolvable, solve
from lightsout.symmetry import canonical

SetName: TypeAlias = Variant | str  # a str is an id, such as "5x5-2" or "torus"


class _Rebuild(NamedTuple):
    """The designer's request to build a pack with the next save."""

    pack_id: str
    afresh: bool
    force: bool


class _Plan(NamedTuple):
    """What a save will do to one built file."""

    change: PackChange
    text: str | None


def classic_variant(board: Board) -> Variant:
    variant = Variant(board.rules.width, board.rules.states)
    if variant not in VARIANTS or board.rules != variant.rules:
        raise InputError(
            "the game's sets hold 4×4, 5×5 and 6×6 boards with 2 or 3 states, the plus shape, "
            "no wrap-around and no locks; any other board can go into a pack"
        )
    return variant


class Tuning(Draft):
    """Retunes and sequences the packs of a `levels` folder, the classic sets among them.

    The files change only on `save`. "Before" is how they were opened. A pack is named by its id or
    its `Variant`, and levels count from 1. An edit that cannot be built is refused with an
    InputError, except in `change` and in a gesture, so that a slider may pass through such a draft.

    >>> tuning = Tuning()
    >>> before = tuning.after("5x5-2").levels
    >>> tuning.swap("5x5-2", 12, 17)
    >>> tuning.after("5x5-2").levels[11].board == before[16].board
    True
    >>> tuning.mark_breather("5x5-2", 19)
    >>> [change.after.number for change in tuning.changes(tuning.after("5x5-2"))]
    [12, 17, 19]
    """

    def __init__(self, folder: Path | str | None = None) -> None:
        self._built_texts: dict[str, str] = {}  # by id, as of the last reading
        self._kept_text = self._new_kept_text = ""
        self._earlier: Kept = {}
        self._replaced: Kept = {}  # boards that saves took out, for undo to bring back
        self._opened: dict[str, Pack] = {}
        self._parsed: dict[str, list[tuple[Any, Any]]] = {}
        self._cache: dict[tuple[str, bool], tuple[object, Pack, dict[str, str]]] = {}
        self._seen: Sequence[PackChange] | None = None
        super().__init__(folder or levels_folder(), KINDS)

    @property
    def draft(self) -> Curves:
        """The sources as drafted."""
        return self._sources(self.documents)

    @property
    def saved(self) -> Curves:
        """The sources as they were last read."""
        return self._sources(self.as_read)

    @property
    def before(self) -> dict[Variant, Pack]:
        return {v: self.opened(v) for v in VARIANTS if v.name in self.saved.packs}

    def source(self, name: SetName) -> PackSource:
        wanted, packs = _id_of(name), self.draft.packs
        if wanted not in packs:
            raise InputError(f"{wanted[:40]!r} is not one of {', '.join(packs)}")
        return packs[wanted]

    def opened(self, name: SetName) -> Pack:
        """The pack as it was before this retuning. For a damaged file, what a build would give."""
        if (pack_id := _id_of(name)) not in self._opened:
            source = self.saved.packs.get(pack_id) or self.source(name)
            found = self._built(pack_id).pack
            self._opened[pack_id] = found if found and _is_playable(found) else self._build(source)
        return self._opened[pack_id]

    def after(self, name: SetName) -> Pack:
        """The drafted pack. Raises InputError, saying why, where it cannot be built."""
        return self._build(self.source(name))

    def changes(self, after: Pack) -> list[Change]:
        """The levels that have another board than before."""
        changes = compared(self.opened(after.id), after).changes
        return [change for change in changes if change.before and change.after]

    def breathers(self, name: SetName) -> frozenset[int]:
        return self.source(name).breathers

    def pins(self, name: SetName) -> dict[int, Board]:
        return self.source(name).pins

    def change(self, draft: Curves, gesture: object = None) -> None:
        """Take the packs and the stars of `draft`, which is a changed copy of `self.draft`."""
        now = self.draft
        changed = [each for each in draft.packs.values() if each != now.packs.get(each.id)]
        documents = {source_name(s.id): pack_document(s) for s in changed if not s.variant}
        if draft.stars != now.stars or any(source.variant for source in changed):
            if CURVES not in self.documents:
                raise InputError(f"{self.folder} has no {CURVES}, which holds the star thresholds")
            whole = replace(self._parse(CURVES, self.documents[CURVES]), stars=draft.stars)
            documents[CURVES] = curves_document(replace(whole, packs={**now.packs, **draft.packs}))
        self.edit(documents, gesture)

    def _take(self, source: PackSource, gesture: object = None) -> None:
        if gesture is None:
            self._build(source)
        self.change(self.draft.with_pack(source), gesture)

    def retune(
        self, name: SetName, stretch: str = "curve", gesture: object = None, **settings: Any
    ) -> None:
        """Change a curve: `retune("torus", clicks=(1, 9))` or `retune("5x5-2", "easy", …)`."""
        self._take(self.source(name).retuned(stretch, **settings), gesture)

    def set_stars(self, gesture: object = None, **percents: int) -> None:
        """Such as `set_stars(three=95, two=75)`."""
        self.change(replace(self.draft, stars=replace(self.draft.stars, **percents)), gesture)

    def set_text(self, name: SetName, **texts: str) -> None:
        """Such as `set_text("hearts", title="Hearts", description="Every board is a heart.")`."""
        stripped: dict[str, Any] = {key: text.strip() for key, text in texts.items()}
        self.change(self.draft.with_pack(replace(self._own_pack(name), **stripped)))

    def set_weights(self, weights: Weights, note: str = "") -> None:
        """Draft the simulated players' weights. No built board changes until `rebuild`."""
        self.edit({PLAYERS: {"fit": (weights, note)}})

    def set_rules(self, name: SetName, rules: Rules, *, unpin: bool = False) -> None:
        """Give a pack other rules. Boards drawn for the old ones go only if `unpin` allows it."""
        if (source := self._own_pack(name)).rules == rules:
            return
        changed = source.with_rules(rules)
        pairs = enumerate(zip(source.slots, changed.slots, strict=True), 1)
        drawn = [str(n) for n, (old, new) in pairs if old.board or (old.rules and not new.rules)]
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
        self._take(first_source(pack_id, rules, length, self.draft.weights, **others))
        self.opened(pack_id)
        return self.after(pack_id)

    def delete_pack(self, name: SetName) -> None:
        self.edit({source_name(self._own_pack(name).id): None})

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
            source = source.with_breather(number, slot.breather).with_pin(number, level.board)
            if level.optimal not in (allowed := source.allowed(number)):
                raise InputError(
                    f"level {level.number} has par {level.optimal}, and level {number} needs "
                    f"{span_text(allowed)}; widen that tier's range first"
                )
        return self._take(source)

    def insert(self, pack: SetName, number: int, board: Board | None = None) -> None:
        """Give a pack a new level `number`: `board`, or else one that suits its neighbours."""
        source = self._own_pack(pack).with_inserted(number, board)
        if board:
            _par_of(board)
            _check_new(board, self.after(pack))
        self._take(source)

    def delete(self, pack: SetName, level: int | str) -> None:
        """Take a level out of a pack, by its number or its id. That id is never used again."""
        source = self._own_pack(pack)
        ids = [source.id_of(slot) for slot in source.slots]
        if isinstance(level, str) and level not in ids:
            raise InputError(f"{source.id} has no level {level[:50]}; it may be deleted already")
        self._take(source.without(ids.index(level) + 1 if isinstance(level, str) else level))

    def mark_breather(self, name: SetName, number: int, breather: bool = True) -> None:
        """Mark a level as a rest. Unless it is pinned, it gets an easier board."""
        self._take(self.source(name).with_breather(number, breather))

    def best_slot(self, board: Board, name: SetName | None = None) -> int | None:
        """Among the levels of `board`'s par, the one nearest to it in surprisal."""
        with suppress(InputError):
            par, levels = solve(board).clicks, self.after(name or classic_variant(board)).levels
            bits = partial(figure_of, measure="surprisal", weights=self.draft.weights)
            gaps = {v.number: abs(bits(v.board) - bits(board)) for v in levels if v.optimal == par}
            return min(gaps, key=gaps.__getitem__, default=None)
        return None

    def with_pinned(self, number: int, board: Board, name: SetName | None = None) -> Pack:
        """The pack as it would be with `board` pinned; InputError where that cannot be done."""
        return self._build(self._pinning(name or classic_variant(board), number, board))

    def pin(self, number: int, board: Board, name: SetName | None = None) -> None:
        """Pin `board` into the pack `name`, or else its classic set, if it can be a level."""
        self._take(self._pinning(name or classic_variant(board), number, board))

    def unpin(self, name: SetName, number: int) -> None:
        """Hand a level back to its curve."""
        self._take(self.source(name).with_pin(number, None))

    def _pinning(self, name: SetName, number: int, board: Board) -> PackSource:
        source = self.source(name).with_pin(number, board)
        par, drafted = _par_of(board), self.after(name)
        if par not in (span := source.allowed(number)):
            raise InputError(
                f"this board has par {par}, and level {number} needs {span_text(span)}"
            )
        # A board that the draft has moved may always come home; its new level is then refilled.
        level_id = drafted.levels[number - 1].id
        if not any((old.id, old.board) == (level_id, board) for old in self.opened(name).levels):
            _check_new(board, drafted, number)
        return source

    def rebuild_offer(self, *names: SetName) -> list[PackChange]:
        """What choosing boards afresh, under the drafted weights, would change in these packs."""
        sources = announced("Choosing boards afresh", self._named(names))
        offers = (compared(self._build(each), self._build(each, afresh=True)) for each in sources)
        return [offer for offer in offers if offer.changes]

    def rebuild(self, *names: SetName, afresh: bool = True, force: bool = True) -> None:
        """Ask the next save to build these packs, or all.

        `afresh` chooses every unpinned board anew. `force` overwrites what was changed by hand.
        """
        self._request(_Rebuild(source.id, afresh, force) for source in self._named(names))

    def _named(self, names: Iterable[SetName]) -> list[PackSource]:
        return list(map(self.source, names)) or list(self.draft.packs.values())

    def preview(self) -> list[PackChange]:
        """Every pack whose built file a save will change, with every board that changes in it."""
        return [plan.change for plan in self._plans([])]

    def save(self, seen: Sequence[PackChange] | None = None) -> list[Path]:
        """Write the sources and the built levels; the files that changed.

        Given the `preview` that the designer has `seen`, it changes no board that is not in it.
        """
        self._seen = seen
        return super().save()

    def _outputs(self) -> dict[str, str | None]:
        outputs, obstacles = super()._outputs(), list[str]()
        plans = self._plans(obstacles)
        if self._seen is not None and not _boards(p.change for p in plans) <= _boards(self._seen):
            raise InputError(
                "nothing was saved: the files have changed, and so has the list of boards that "
                "this save replaces. Look at it again"
            )
        for change, text in plans:
            outputs[name := self._built_name(change.id)] = text
            is_unknown = self._built(change.id).is_unmarked and self._adopted(change.id) is None
            if text and is_unknown:
                outputs[f"{name}.old"] = self._built_texts[change.id]
                obstacles.append(
                    f"{self.folder / name} is not what its source built, and is too old to show "
                    "whether that was changed by hand; a copy ends in .old"
                )
        for obstacle in obstacles:
            warn(obstacle)
        return outputs | ({KEPT: self._new_kept_text} if self._new_kept_text else {})

    def _plans(self, obstacles: list[str]) -> list[_Plan]:
        """A pack that the designer has not touched holds up no save: its fault is an obstacle."""
        draft, saved, plans = self.draft, self.saved, []
        asked = {request.pack_id for request in self._requests}
        for name in {**draft.packs, **saved.packs}:
            is_touched = name in asked or draft.packs.get(name) != saved.packs.get(name)
            # An unmarked file's boards can be recognised only under the weights that chose them.
            is_affected = (draft.stars, draft.weights) != (saved.stars, saved.weights)
            if is_touched or is_affected or not self._built(name).is_unmarked:
                try:
                    plans.append(self._plan(name, draft))
                except InputError as fault:
                    if is_touched:
                        raise
                    obstacles.append(str(fault))
        return [plan for plan in plans if plan]

    def _plan(self, pack_id: str, draft: Curves) -> _Plan | None:
        built, path = self._built(pack_id), pack_path(self.folder, pack_id)
        if not (source := draft.packs.get(pack_id)):
            return _Plan(compared(self.opened(pack_id), None), None)
        if pack_id not in self.saved.packs:
            check_free(self.folder, pack_id)
        with located(self.folder / source_name(pack_id)):
            pack, marks = self._marked(source, draft)
        if (pack, marks) == (built.pack, built.marks):
            return None
        if not any(asked.force for asked in self._requests if asked.pack_id == pack_id):
            with located(self.folder / source_name(pack_id)):
                built.check_pins(source, pack)
            with located(path):
                built.check_replaceable(pack)
        return _Plan(compared(built.pack, pack), pack_text(pack, marks))

    def _build(self, source: PackSource, *, afresh: bool = False) -> Pack:
        return self._marked(source, self.draft, afresh=afresh)[0]

    def _marked(
        self, source: PackSource, draft: Curves, *, afresh: bool = False
    ) -> tuple[Pack, dict[str, str]]:
        """A pack as a save would build it, and its marks."""
        afresh |= any(asked.afresh for asked in self._requests if asked.pack_id == source.id)
        inputs = source, draft.stars, draft.weights, draft.kept, self._built_texts.get(source.id)
        if (key := (source.id, afresh)) not in self._cache or self._cache[key][0] != inputs:
            pack = build_pack(source, draft, {} if afresh else self._standing(source.id))
            self._cache[key] = inputs, pack, marks_of(pack, source, draft)
        return self._cache[key][1:]

    def _standing(self, pack_id: str) -> Kept:
        """The boards that stay while their levels ask for the same."""
        return {**self._replaced, **self._built(pack_id).kept, **(self._adopted(pack_id) or {})}

    def _adopted(self, pack_id: str) -> Kept | None:
        """An unmarked file's boards, if its source builds them, or did before calibrating."""
        built, saved = self._built(pack_id), self.saved
        if built.pack and built.is_unmarked and (source := saved.packs.get(pack_id)):
            for weights in dict.fromkeys((saved.weights, DEFAULT_WEIGHTS)):
                with suppress(InputError):
                    if has_same_levels(
                        built.pack, build_pack(source, replace(saved, weights=weights))
                    ):
                        return boards_of(built.pack, source)
        return None

    def _built(self, pack_id: str) -> Built:
        return parse_built(self._built_texts.get(pack_id, ""), pack_id)

    def _built_name(self, pack_id: str) -> str:
        return pack_path(Path(), pack_id).as_posix()

    def _read_files(self) -> bool:
        """The built files are read along with the sources, so that both are of one moment."""
        if not (self.folder / CURVES).exists() and not holds_packs_alone(self.folder):
            read_curves(self.folder)  # which says what is missing
        has_changed = super()._read_files()
        texts = {name: _built_text(pack_path(self.folder, name)) for name in self.saved.packs}
        path = self.folder / KEPT
        kept_text = read_toml_text(path, KEPT_LIMIT) if path.exists() else ""
        if not has_changed and (texts, kept_text) == (self._built_texts, self._kept_text):
            return False
        for name in [n for n in self._opened if texts.get(n) != self._built_texts.get(n)]:
            del self._opened[name]
        self._built_texts, self._kept_text, self._earlier = texts, kept_text, {}
        unmarked = {
            name: (built.pack, self._texts[source_name(name)])
            for name in texts
            if (built := self._built(name)).pack and built.is_unmarked
        }
        with located(path):
            self._earlier, self._new_kept_text = earlier_boards(kept_text, self.saved, unmarked)
        return True

    def _note_saved(self, outputs: Mapping[str, str | None]) -> None:
        for name in {**self.saved.packs, **self.draft.packs}:
            if self._built_name(name) in outputs:
                with suppress(InputError):
                    self.opened(name)
                self._replaced = self._standing(name)
                self._built_texts[name] = outputs[self._built_name(name)] or ""
        self._kept_text, self._new_kept_text = self._new_kept_text or self._kept_text, ""
        super()._note_saved(outputs)

    def _can_blend(self, name: str, sides: Sequence[Any], blend: Any) -> bool:
        """A board that one side has drawn is another puzzle under the other side's new rules."""
        base, mine, theirs = sides
        for one, other in ((mine, theirs), (theirs, mine)) if "rules" in blend else ():
            if one["rules"] != base["rules"] and not _pins(other) <= _pins(base):
                return False
        return super()._can_blend(name, sides, blend)

    def _sources(self, documents: Documents) -> Curves:
        whole, packs = Curves({}, DEFAULT_THRESHOLDS), {}
        for name, document in documents.items():
            if name == CURVES:
                whole = self._parse(name, document)
            elif name != PLAYERS:
                packs[PurePath(name).stem] = self._parse(name, document)
        weights = documents[PLAYERS]["fit"][0] if PLAYERS in documents else DEFAULT_WEIGHTS
        return Curves(
            {**whole.packs, **packs}, whole.stars, weights, {**whole.kept, **self._earlier}
        )

    def _parse(self, name: str, document: Any) -> Any:
        """What a document holds. The one that was read and the one drafted are remembered."""
        known = self._parsed.setdefault(name, [])
        if not (found := next((value for each, value in known if each is document), None)):
            found = (
                curves_of(document) if name == CURVES else pack_of(document, PurePath(name).stem)
            )
            known[:] = [each for each in known if each[0] is self.as_read.get(name)]
            known.append((document, found))
        return found


def _id_of(name: SetName) -> str:
    return name if isinstance(name, str) else name.name


def _built_text(path: Path) -> str:
    """A file that cannot be read counts as damaged, and its text is then the reason."""
    try:
        return read_game_text(path, MAX_BYTES) if path.exists() else ""
    except InputError as fault:
        return str(fault)


def _is_playable(pack: Pack) -> bool:
    try:
        for level in pack.levels:
            pinned_pick(level.board)
    except InputError:
        return False
    return not pack.variant or len(pack.levels) == LEVELS_PER_SET


def _boards(packs: Iterable[PackChange]) -> set[tuple[str, Board | None]]:
    changes = [change for pack in packs for change in pack.changes]
    gone = {(change.before.id, None) for change in changes if change.before and not change.after}
    return {(change.after.id, change.after.board) for change in changes if change.after} | gone


def _pins(document: Any) -> set[tuple[int, str]]:
    return {(entry["id"], entry["board"]) for entry in document["levels"] if "board" in entry}


def _par_of(board: Board) -> int:
    try:
        return solve(board).clicks
    except Unsolvable:
        raise InputError("an unsolvable board cannot be a level") from None


def _check_new(board: Board, pack: Pack, replacing: int = 0) -> None:
    key = canonical(board)
    twins = [level.number for level in pack.levels if canonical(level.board) == key]
    if twins and replacing not in twins:
        raise InputError(f"this board is already level {twins[0]}, maybe turned")


def build_folder(folder: Path, *, afresh: bool = False, force: bool = False) -> dict[Path, bool]:
    """Build every pack that has a source; each built file, and whether it changed."""
    tuning = Tuning(folder)
    tuning.rebuild(afresh=afresh, force=force)
    written = tuning.save()
    return {path: path in written for path in (pack_path(folder, n) for n in tuning.saved.packs)}
