"""The draft of a folder's packs, whose save also builds the levels that it has changed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import tomlkit

from lightsout.board import canonical
from lightsout.design.building import source_files as files
from lightsout.design.building.built import Built, earlier_boards, marks_of, parse_built
from lightsout.design.building.draft import Documents, Draft
from lightsout.design.building.generator import build_pack, par_of
from lightsout.design.building.measures import MEASURES, load_measures
from lightsout.design.building.source import Curves, Kept, PackSource
from lightsout.design.building.source_files import CURVES, source_name
from lightsout.design.players.weights_file import WEIGHTS_FILE
from lightsout.design.waiting import announced
from lightsout.errors import InputError, located, warn
from lightsout.formats.files import MIB, converted, read_game_text, read_toml_text
from lightsout.formats.pack_file import MAX_BYTES, pack_path, pack_text
from lightsout.formats.toml_tables import top_table
from lightsout.packs import LEVELS_PER_SET, VARIANTS, Level, Pack, Variant, check_id
from lightsout.paths import levels_folder
from lightsout.play.sight import DEFAULT_WEIGHTS
from lightsout.scoring import DEFAULT_THRESHOLDS

T = TypeVar("T")
SetName: TypeAlias = Variant | str  # a str is an id, such as "5x5-2" or "torus"

RESERVED_ID = "campaign"
_KEPT, _KEPT_FORMAT, _KEPT_LIMIT = "kept.toml", 1, 16 * MIB
_KEPT_HEADER = """\
# Boards that an earlier release built. Each stays in its level until that level's curve changes.
# `lightsout levels build` writes this file. To let a board go, delete its line.
"""


class Change(NamedTuple):
    """A level that has another board, is new, or is gone."""

    before: Level | None
    after: Level | None
    moved_from: int | None = None  # the level that the new board was before, if any


class PackChange(NamedTuple):
    id: str
    before: Pack | None
    after: Pack | None
    changes: list[Change]


def compared(pack_id: str, before: Pack | None, after: Pack | None) -> PackChange:
    """How the boards of one pack differ. Levels are followed by id when they move."""
    old, new = ({v.id: v for v in pack.levels} if pack else {} for pack in (before, after))
    changed = [v for name, v in new.items() if name not in old or old[name].board != v.board]
    places = {canonical(level.board): level.number for level in old.values()} if changed else {}
    changes = [Change(old.get(v.id), v, places.get(canonical(v.board))) for v in changed]
    gone = [Change(level, None) for name, level in old.items() if name not in new]
    return PackChange(pack_id, before, after, changes + gone)


class _Rebuild(NamedTuple):
    """The designer's request to build a pack with the next save."""

    pack_id: str
    afresh: bool = False
    force: bool = False
    swaps: tuple[tuple[tuple[str, str], str, str], ...] = ()  # a key of Kept, from and to a board


class LevelsDraft(Draft):
    """The sources of a `levels` folder, and its built files as of the same moment."""

    def __init__(self, folder: Path | str | None = None) -> None:
        self._earlier: Kept = {}  # the boards of kept.toml
        self._unrecorded: dict[str, Any] = {}  # what that file is to hold, if it lacks some
        self._replaced: Kept = {}  # boards that saves took out, for undo to bring back
        self._opened: dict[str, Pack] = {}
        self._results: dict[object, tuple[object, Any]] = {}
        self._seen: Sequence[PackChange] | None = None
        super().__init__(folder or levels_folder(), files.KINDS)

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
        if (wanted := _id_of(name)) not in (packs := self.draft.packs):
            raise InputError(f"{wanted[:40]!r} is not one of {', '.join(packs)}")
        return packs[wanted]

    def opened(self, name: SetName) -> Pack:
        """The pack as it was before this retuning. For a damaged file, what a build would give."""
        if (pack_id := _id_of(name)) not in self._opened:
            source = self.saved.packs.get(pack_id) or self.source(name)
            self._opened[pack_id] = _playable(self._built(pack_id).pack) or self._build(source)
        return self._opened[pack_id]

    def after(self, name: SetName) -> Pack:
        """The drafted pack. Raises InputError, saying why, where it cannot be built."""
        return self._build(self.source(name))

    def change(self, draft: Curves) -> None:
        """Take the packs and the stars of `draft`, which is a changed copy of `self.draft`."""
        now = self.draft
        changed = [each for each in draft.packs.values() if each != now.packs.get(each.id)]
        documents = {source_name(s.id): files.pack_document(s) for s in changed if not s.variant}
        if draft.stars != now.stars or any(source.variant for source in changed):
            if CURVES not in self.documents:
                raise InputError(f"{self.folder} has no {CURVES}, which holds the star thresholds")
            own = self.documents[CURVES]
            documents[CURVES] = own | files.curves_document(draft) | {"kept": own["kept"]}
        self.edit(documents)

    def rebuild_offer(self, *names: SetName) -> list[PackChange]:
        """What choosing boards afresh, under the drafted weights, would change in these packs."""
        sources = announced("Choosing boards afresh", self._named(names))
        offers = (compared(s.id, self._build(s), self._build(s, afresh=True)) for s in sources)
        return [offer for offer in offers if offer.changes]

    def rebuild(self, *names: SetName, afresh: bool = True, force: bool = False) -> None:
        """Ask the next save to build these packs, or all.

        `afresh` chooses every unpinned board anew. `force` overwrites what was changed by hand.
        """
        self._request(_Rebuild(source.id, afresh, force) for source in self._named(names))

    def _named(self, names: Iterable[SetName]) -> list[PackSource]:
        return list(map(self.source, names)) or list(self.draft.packs.values())

    def _asked(self, pack_id: str) -> list[_Rebuild]:
        return [request for request in self._state.requests if request.pack_id == pack_id]

    def preview(self) -> list[PackChange]:
        """Every pack whose built file a save will change, with every board that changes in it."""
        return self._changes([])

    def _changes(self, doubts: list[str]) -> list[PackChange]:
        """A pack that the designer has not touched holds up no save: its fault is only a doubt."""
        draft, saved, changes = self.draft, self.saved, []
        # An unmarked file's boards can be recognised only under the weights that chose them.
        is_affected = (draft.stars, draft.weights) != (saved.stars, saved.weights)
        for name in {**draft.packs, **saved.packs}:
            is_touched = self._asked(name) or draft.packs.get(name) != saved.packs.get(name)
            try:
                if is_touched or is_affected or not self._built(name).is_unmarked:
                    changes.append(self._pending(name, draft, is_new=name not in saved.packs))
            except InputError as fault:
                if is_touched:
                    raise
                doubts.append(str(fault))
        return [change for change in changes if change]

    def _pending(self, pack_id: str, draft: Curves, *, is_new: bool) -> PackChange | None:
        if not (source := draft.packs.get(pack_id)):
            return compared(pack_id, self.opened(pack_id), None)
        if is_new:
            check_free(self.folder, pack_id)
        built, path = self._built(pack_id), self.folder / source_name(pack_id)
        with located(path):
            pack, marks = self._marked(source, draft)
        if (pack, marks) == (built.pack, built.marks):
            return None
        if not any(request.force for request in self._asked(pack_id)):
            with located(path):
                built.check_pins(source, pack)
            with located(pack_path(self.folder, pack_id)):
                built.check_replaceable(pack)
        return compared(pack_id, built.pack, pack)

    def save(self, seen: Sequence[PackChange] | None = None) -> list[Path]:
        """Write the sources and the built levels; the files that changed.

        Given the `preview` that the designer has `seen`, it changes no board that is not in it.
        """
        self._seen = seen
        return super().save()

    def _outputs(self) -> dict[str, str | None]:
        outputs, doubts, draft, saved = super()._outputs(), list[str](), self.draft, self.saved
        changes = self._changes(doubts)
        if self._seen is not None and not _boards(changes) <= _boards(self._seen):
            raise InputError(
                "nothing was saved: the files have changed, and so has the list of boards that "
                "this save replaces. Look at it again"
            )
        for pack_id, _, pack, _ in changes:
            name, built = _built_name(pack_id), self._built(pack_id)
            outputs[name] = pack_text(*self._marked(draft.packs[pack_id], draft)) if pack else None
            if pack and built.is_unmarked and built.adopted(pack_id, saved) is None:
                outputs[f"{name}.old"] = self._texts[name]
                doubts.append(
                    f"{self.folder / name} is not what its source built, and is too old to show "
                    "whether that was changed by hand; a copy ends in .old"
                )
        for doubt in doubts:
            warn(doubt)
        if self._unrecorded:
            outputs[_KEPT] = _KEPT_HEADER + tomlkit.dumps(self._unrecorded)
        return outputs

    def _reversals(self, outputs: Mapping[str, str | None]) -> dict[_Rebuild, _Rebuild]:
        reversals: dict[_Rebuild, _Rebuild] = {}
        for pack_id in {**self.saved.packs, **self.draft.packs}:
            if (name := _built_name(pack_id)) in outputs:
                with suppress(InputError):
                    self.opened(pack_id)
                was = self._replaced = self._standing(pack_id)
                now = parse_built(outputs[name] or "", pack_id).kept
                swaps = tuple((key, now[key], was[key]) for key in now.keys() & was.keys())
                reversals |= dict.fromkeys(self._asked(pack_id), _Rebuild(pack_id, swaps=swaps))
        return reversals

    def _build(self, source: PackSource, *, afresh: bool = False) -> Pack:
        return self._marked(source, self.draft, afresh=afresh)[0]

    def _marked(
        self, source: PackSource, draft: Curves, *, afresh: bool = False
    ) -> tuple[Pack, dict[str, str]]:
        """A pack as a save would build it, and its marks."""
        requests, text = self._asked(source.id), self._texts.get(_built_name(source.id))
        afresh |= any(request.afresh for request in requests)

        def build() -> tuple[Pack, dict[str, str]]:
            standing = {} if afresh else self._standing(source.id)
            for level, board, earlier in (swap for request in requests for swap in request.swaps):
                if standing.get(level) == board:  # or else someone has replaced it since
                    standing[level] = earlier
            return (pack := build_pack(source, draft, standing)), marks_of(pack, source, draft)

        inputs = source, replace(draft, packs={}), requests, text, [*MEASURES.values()]
        return self._recent((source.id, afresh), inputs, build)

    def _standing(self, pack_id: str) -> dict[tuple[str, str], str]:
        """The boards that stay while their levels ask for the same."""
        built = self._built(pack_id)
        return {**self._replaced, **built.kept, **(built.adopted(pack_id, self.saved) or {})}

    def _built(self, pack_id: str) -> Built:
        return parse_built(self._texts.get(_built_name(pack_id), ""), pack_id)

    def _read_texts(self) -> dict[str, str]:
        """The built files are read along with the sources, so that both are of one moment."""
        if not (self.folder / CURVES).exists() and not files.holds_packs_alone(self.folder):
            files.read_curves(self.folder)  # which says what is missing
        texts = super()._read_texts()
        for path in [*self.folder.glob("classic/*.json"), *self.folder.glob("packs/*.json")]:
            name = path.relative_to(self.folder).as_posix()
            try:
                texts[name] = read_game_text(path, MAX_BYTES)
            except InputError as fault:  # it counts as damaged
                texts[name] = str(fault)
        if (self.folder / _KEPT).exists():
            texts[_KEPT] = read_toml_text(self.folder / _KEPT, _KEPT_LIMIT)
        for pack_id in list(self._opened):
            if texts.get(name := _built_name(pack_id)) != self._texts.get(name):
                del self._opened[pack_id]
        return texts

    def _take_texts(self, texts: dict[str, str]) -> None:
        super()._take_texts(texts)
        self._earlier, self._unrecorded = self._recent(_KEPT, texts, self._find_earlier)

    def _find_earlier(self) -> tuple[Kept, dict[str, Any]]:
        self._earlier, text = {}, self._texts.get(_KEPT)
        with located(self.folder / _KEPT):
            top = top_table(text, _KEPT_FORMAT, ["read"], ["kept"]) if text else {"read": []}
            read, kept = converted(top["read"], set[str], "read"), dict(files.kept_of(top))
        saved, new = self.saved, []
        for name, source in saved.packs.items():
            built, written = self._built(name), self._texts[source_name(name)]
            is_unread = built.is_unmarked and name not in read
            if built.pack and is_unread and files.stated_format(written) == 1:
                new.append(name)
                with suppress(InputError):  # a damaged file has nothing to keep
                    kept |= earlier_boards(built.pack, source, saved)
        table = {"format": _KEPT_FORMAT, "read": sorted([*read, *new])}
        return kept, table | {"kept": files.kept_table(kept)} if new else {}

    def _can_blend(self, name: str, sides: Sequence[Any], blend: Any) -> bool:
        """A board that one side has drawn is another puzzle under the other side's new rules."""
        base, mine, theirs = sides
        for one, other in ((mine, theirs), (theirs, mine)) if "rules" in blend else ():
            if one["rules"] != base["rules"] and not _pins(other) <= _pins(base):
                return False
        return super()._can_blend(name, sides, blend)

    def _check(self, name: str, document: Any) -> None:
        self._sources({name: document})  # far quicker than writing it, for each step to undo

    def _sources(self, documents: Documents) -> Curves:
        whole, packs, weights = Curves({}, DEFAULT_THRESHOLDS), {}, DEFAULT_WEIGHTS
        for name, document in documents.items():
            recent = partial(self._recent, (name, document is self.as_read.get(name)), [document])
            if name == WEIGHTS_FILE:
                weights = document["fit"][0]
            elif name == CURVES:
                whole = recent(partial(files.curves_of, document))
            else:
                pack_id = PurePath(name).stem
                packs[pack_id] = recent(partial(files.pack_of, document, pack_id))
        kept = {**whole.kept, **self._earlier}
        return Curves({**whole.packs, **packs}, whole.stars, weights, kept)

    def _recent(self, key: object, inputs: object, work: Callable[[], T]) -> T:
        """The result of `work`, which is not done again while its key has the same inputs."""
        if key not in self._results or self._results[key][0] != inputs:
            self._results[key] = inputs, work()
        return cast(T, self._results[key][1])


def check_free(folder: Path, pack_id: str) -> None:
    """Refuse an id that a new pack cannot have."""
    check_id(pack_id)
    if pack_id == RESERVED_ID:
        raise InputError("playtest logs give the id campaign to the campaign; choose another id")
    for path in (folder / source_name(pack_id), pack_path(folder, pack_id)):
        if path.exists():
            raise InputError(
                f"{path}: this pack exists already; choose another id, or delete its files"
            )


def _id_of(name: SetName) -> str:
    return name if isinstance(name, str) else name.name


def _built_name(pack_id: str) -> str:
    return pack_path(Path(), pack_id).as_posix()


def _playable(pack: Pack | None) -> Pack | None:
    with suppress(InputError):
        if pack and all(par_of(level.board) for level in pack.levels):
            return None if pack.variant and len(pack.levels) != LEVELS_PER_SET else pack
    return None


def _boards(packs: Iterable[PackChange]) -> set[object]:
    changes = (change for pack in packs for change in pack.changes)
    return {(new.id, new.board) if new else old and old.id for old, new, _ in changes}


def _pins(document: Any) -> set[tuple[int, str]]:
    return {(entry["id"], entry["board"]) for entry in document["levels"] if "board" in entry}


def build_folder(folder: Path, *, afresh: bool = False, force: bool = False) -> dict[Path, bool]:
    """Build every pack that has a source; each built file, and whether it changed."""
    load_measures(folder)
    draft = LevelsDraft(folder)
    draft.rebuild(afresh=afresh, force=force)
    written = draft.save()
    return {path: path in written for path in (pack_path(folder, n) for n in draft.saved.packs)}
