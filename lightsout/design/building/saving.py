"""The draft of a folder's packs, whose save also builds the levels that it has changed."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeAlias

from lightsout.board import Board
from lightsout.design.building.built import (
    KEPT,
    KEPT_LIMIT,
    Built,
    PackChange,
    boards_of,
    compared,
    earlier_boards,
    has_same_levels,
    marks_of,
    parse_built,
)
from lightsout.design.building.draft import Documents, Draft
from lightsout.design.building.generator import build_pack, pinned_pick
from lightsout.design.building.measures import MEASURES, load_measures
from lightsout.design.building.source import Curves, Kept, PackSource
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
from lightsout.packs import LEVELS_PER_SET, VARIANTS, Pack, Variant, check_heading
from lightsout.paths import levels_folder
from lightsout.play.sight import DEFAULT_WEIGHTS
from lightsout.rules import Rules
from lightsout.scoring import DEFAULT_THRESHOLDS

RESERVED_ID = "campaign"

SetName: TypeAlias = Variant | str  # a str is an id, such as "5x5-2" or "torus"


class _Rebuild(NamedTuple):
    """The designer's request to build a pack with the next save."""

    pack_id: str
    afresh: bool
    force: bool
    swaps: tuple[tuple[tuple[str, str], str, str], ...] = ()  # a key of Kept, from and to a board


class _Plan(NamedTuple):
    """What a save will do to one built file."""

    change: PackChange
    text: str | None


class LevelsDraft(Draft):
    """The sources of a `levels` folder, and its built files as of the same moment."""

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

    def rebuild_offer(self, *names: SetName) -> list[PackChange]:
        """What choosing boards afresh, under the drafted weights, would change in these packs."""
        sources = announced("Choosing boards afresh", self._named(names))
        offers = (compared(self._build(each), self._build(each, afresh=True)) for each in sources)
        return [offer for offer in offers if offer.changes]

    def rebuild(self, *names: SetName, afresh: bool = True, force: bool = False) -> None:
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
        requests = [asked for asked in self._requests if asked.pack_id == source.id]
        afresh |= any(asked.afresh for asked in requests)
        swaps = [swap for asked in requests for swap in asked.swaps]
        inputs = (
            swaps,
            tuple(MEASURES.values()),
            source,
            draft.stars,
            draft.weights,
            draft.kept,
            self._built_texts.get(source.id),
        )
        if (key := (source.id, afresh)) not in self._cache or self._cache[key][0] != inputs:
            standing = {} if afresh else dict(self._standing(source.id))
            for level, board, earlier in swaps:
                if standing.get(level) == board:  # or else someone has replaced it since
                    standing[level] = earlier
            pack = build_pack(source, draft, standing)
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
        self._built_texts, self._earlier = texts, {}
        unmarked = {
            name: (built.pack, self._texts[source_name(name)])
            for name in texts
            if (built := self._built(name)).pack and built.is_unmarked
        }
        with located(path):
            self._earlier, self._new_kept_text = earlier_boards(kept_text, self.saved, unmarked)
        self._kept_text = kept_text
        return True

    def _note_outputs(self, outputs: Mapping[str, str | None]) -> dict[_Rebuild, _Rebuild]:
        reversals: dict[_Rebuild, _Rebuild] = {}
        for name in {**self.saved.packs, **self.draft.packs}:
            if self._built_name(name) in outputs:
                with suppress(InputError):
                    self.opened(name)
                self._replaced = self._standing(name)
                self._built_texts[name] = outputs[self._built_name(name)] or ""
                now, was = self._built(name).kept, self._replaced
                swaps = tuple((key, now[key], was[key]) for key in now.keys() & was.keys())
                back = _Rebuild(name, afresh=False, force=False, swaps=swaps)
                reversals |= {asked: back for asked in self._requests if asked.pack_id == name}
        self._kept_text, self._new_kept_text = self._new_kept_text or self._kept_text, ""
        return reversals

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


def check_free(folder: Path, pack_id: str) -> None:
    """Refuse an id that a new pack cannot have."""
    check_heading(pack_id, "title", "", Rules(5, 5))
    if pack_id == RESERVED_ID:
        raise InputError("playtest logs give the id campaign to the campaign; choose another id")
    for path in (folder / source_name(pack_id), pack_path(folder, pack_id)):
        if path.exists():
            raise InputError(
                f"{path}: this pack exists already; choose another id, or delete its files"
            )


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


def build_folder(folder: Path, *, afresh: bool = False, force: bool = False) -> dict[Path, bool]:
    """Build every pack that has a source; each built file, and whether it changed."""
    load_measures(folder)
    draft = LevelsDraft(folder)
    draft.rebuild(afresh=afresh, force=force)
    written = draft.save()
    return {path: path in written for path in (pack_path(folder, n) for n in draft.saved.packs)}
