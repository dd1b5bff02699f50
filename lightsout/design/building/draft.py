"""The draft that every tool edits: design sources as they were read, and a designer's edits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import msgspec
import tomlkit
from filelock import FileLock, Timeout

from lightsout.design.building.merging import Address, Conflict, Edit, Merge, Merged, Side, edits
from lightsout.errors import InputError, located
from lightsout.formats import files
from lightsout.formats.toml_tables import patch

Documents: TypeAlias = Mapping[str, Any]  # by the file's name within the folder

_LOCK_SECONDS = 300


class FileKind(NamedTuple):
    """How one kind of file becomes a document, and a document a file."""

    limit: int  # in bytes
    read: Callable[[str, str], Any]  # from its text and name; raises InputError
    write: Callable[[Any, str, str], str]  # from a document, the file's text so far, and its name


class Conflicted(InputError):
    """A save must wait for the designer to choose between two edits of one thing."""


class _State(NamedTuple):
    """A draft at one moment.

    `base` is the files as last read, except that it keeps its older value wherever there is a
    conflict. So each later merge finds that conflict again, until the designer chooses.
    """

    base: Documents
    documents: Documents
    conflicts: tuple[Conflict, ...] = ()
    requests: tuple[Any, ...] = ()  # what the next save is to do besides writing sources


class Draft:
    """Edits to the files of `folder` that match the patterns of `kinds`. Only `save` writes.

    A document is a file's content as plain data. It is never changed in place: `edit` takes copies.
    """

    def __init__(self, folder: Path | str, kinds: Mapping[str, FileKind]) -> None:
        self.folder, self._kinds = Path(folder), kinds
        self._texts: dict[str, str] = {}
        self._last_texts: dict[str, str] = {}  # so that a deleted file comes back with its comments
        self.as_read: Documents = {}
        self._take_texts(self._read_texts())
        self._state = _State(self.as_read, self.as_read)
        self._history: list[_State] = []
        self._last_gesture: object = None
        self._open_gesture: object = None

    @property
    def documents(self) -> Documents:
        return self._state.documents

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        """Until the designer chooses, the draft shows their own side of each."""
        return self._state.conflicts

    @property
    def edits(self) -> list[Edit]:
        """Each thing in which the draft differs from the files as last read."""
        return list(edits(self.as_read, self.documents, ()))

    @property
    def is_saved(self) -> bool:
        return self.documents == self.as_read and not self._state.requests

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def edit(self, documents: Documents) -> None:
        """Replace these documents, where None deletes a file, as one step to undo."""
        edited = present({**self.documents, **documents})
        self._advance(self._merged(self._state._replace(documents=edited)))

    @contextmanager
    def gesture(self, key: object = None) -> Iterator[None]:
        """Make the edits within one step to undo, together with any just before by this `key`."""
        self._open_gesture = object() if key is None else key
        try:
            yield
        finally:
            self._open_gesture = None

    def choose(self, conflict: Conflict, side: Side) -> None:
        """Settle a conflict. If either side has changed since it was shown, it stays."""
        if conflict in self.conflicts:
            self._advance(self._merged(self._state, {conflict.place: side}))

    def discard(self) -> None:
        """Drop every edit, as one step to undo."""
        self._advance(_State(self.as_read, self.as_read))

    def undo(self) -> None:
        """Take back the designer's last step, even a saved one, but nobody else's."""
        if self._history:
            self._state, self._last_gesture = self._history.pop(), None

    def reload(self) -> bool:
        """Merge the files into the draft and into each step to undo; whether any had changed."""
        before, texts = self.as_read, self._texts
        try:
            self._take_texts(self._read_texts())
        finally:  # a draft that lagged behind a half-done reading would save over what it missed
            if self.as_read != before:
                self._state = self._merged(self._state)
                self._history = [self._merged(past) for past in self._history]
        return self._texts != texts

    def save(self) -> list[Path]:
        """Merge the draft into the files, as they are at this moment; the files that changed."""
        with locked(self.folder):
            self.reload()
            while True:
                if self.conflicts:
                    places = "; ".join(conflict.label for conflict in self.conflicts)
                    raise Conflicted(
                        f"nothing was saved, since someone else has also changed {places}. "
                        "Choose which version is to stand"
                    )
                outputs = self._outputs()
                # A text editor takes no lock, and may have saved while those were being made.
                if not self.reload():
                    break
            files.write_atomically({self.folder / name: text for name, text in outputs.items()})
            self._note_saved(outputs)
        return [self.folder / name for name in outputs]

    def _outputs(self) -> dict[str, str | None]:
        """The files that a save changes, with None to delete one. Raises InputError for a fault."""
        outputs: dict[str, str | None] = dict.fromkeys(self.as_read.keys() - self.documents.keys())
        for name, document in self.documents.items():
            if document != self.as_read.get(name):
                with located(self.folder / name):
                    outputs[name] = self._checked_text(name, document)
        return outputs

    def _checked_text(self, name: str, document: Any) -> str:
        kind = next(self._kinds_of(name))
        text = kind.write(document, self._last_texts.get(name, ""), name)
        if len(text.encode()) > kind.limit:
            raise InputError(f"the file would be larger than its limit of {kind.limit:,} bytes")
        kind.read(text, name)
        return text

    def _note_saved(self, outputs: Mapping[str, str | None]) -> None:
        """Each earlier state becomes an edit of what was saved, so that undo can go back to it."""
        before, done, reversals = self.as_read, self._state.requests, self._reversals(outputs)
        self._take_texts(present({**self._texts, **outputs}))
        self._state, self._last_gesture = _State(self.as_read, self.as_read), None
        for step, past in enumerate(self._history):
            base = Merge().of(before, past.base, self.as_read, ()).value
            requests = [back for asked, back in reversals.items() if asked not in past.requests]
            requests += [asked for asked in past.requests if asked not in done]
            self._history[step] = self._merged(_State(base, past.documents, (), tuple(requests)))

    def _reversals(self, _outputs: Mapping[str, str | None]) -> Mapping[Any, Any]:
        """For each request that a save has just carried out, one that takes it back."""
        return {}

    def _request(self, requests: Iterable[Any]) -> None:
        distinct = dict.fromkeys([*self._state.requests, *requests])
        self._advance(self._state._replace(requests=tuple(distinct)))

    def _advance(self, state: _State) -> None:
        if state != self._state:
            if self._open_gesture is None or self._open_gesture != self._last_gesture:
                self._history.append(self._state)
            self._state, self._last_gesture = state, self._open_gesture

    def _merged(self, state: _State, choices: Mapping[Address, Side] | None = None) -> _State:
        """`state`, brought up to the files as last read."""
        base, documents, conflicts = {}, {}, []
        for name in sorted({*state.documents, *self.as_read}):
            sides = state.base.get(name), state.documents.get(name), self.as_read.get(name)
            (documents[name], base[name]), found = self._merged_file(name, sides, choices or {})
            conflicts += found
        return _State(present(base), present(documents), tuple(conflicts), state.requests)

    def _merged_file(
        self, name: str, sides: tuple[Any, Any, Any], choices: Mapping[Address, Side]
    ) -> tuple[Merged, list[Conflict]]:
        """Edits of different things can be sound apart and faulty together.

        The conflict is then the smallest part of the file in which either side could stand. At
        worst that is the whole file, which is tried last.
        """
        (first := Merge(choices)).of(*sides, (name,))
        for whole in (None, *first.met):
            merged = (merge := Merge(choices, whole)).of(*sides, (name,))
            given_up: dict[Address, Side] = {each.place: "theirs" for each in merge.conflicts}
            blends = [merged]
            if given_up:
                blends.append(Merge({**choices, **given_up}).of(*sides, (name,)))
            if all(v in sides[1:] or self._can_blend(name, sides, v) for v, _ in blends):
                break
        return merged, merge.conflicts

    def _can_blend(self, name: str, sides: Sequence[Any], blend: Any) -> bool:
        return self._is_sound(name, blend) or not self._is_sound(name, sides[1])

    def _is_sound(self, name: str, document: Any) -> bool:
        with suppress(InputError):
            self._check(name, document)
            return True
        return False

    def _check(self, name: str, document: Any) -> None:
        self._checked_text(name, document)

    def _read_texts(self) -> dict[str, str]:
        """A subclass may add files that a save depends on, and that are no documents."""
        return {
            path.relative_to(self.folder).as_posix(): files.read_toml_text(path, kind.limit)
            for pattern, kind in self._kinds.items()
            for path in sorted(self.folder.glob(pattern))
            if not path.name.startswith(".")
        }

    def _take_texts(self, texts: dict[str, str]) -> None:
        documents = {}
        for name, text in texts.items():
            for kind in self._kinds_of(name):
                with located(self.folder / name):
                    is_known = text == self._texts.get(name)
                    documents[name] = self.as_read[name] if is_known else kind.read(text, name)
        self._texts, self.as_read = texts, documents
        self._last_texts |= texts

    def _kinds_of(self, name: str) -> Iterator[FileKind]:
        return (kind for pattern, kind in self._kinds.items() if fnmatchcase(name, pattern))


def present(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the only one who saves in `folder`. The lock ends with the process that holds it."""
    files.check_writable(folder)
    lock = FileLock(folder.resolve() / ".lock", _LOCK_SECONDS, is_singleton=True)
    try:
        held = lock.acquire()
    except Timeout:
        raise InputError(f"{folder}: another save is still at work; try again later") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    with held:
        for place in (folder, folder / "classic", folder / "packs", folder / "campaign"):
            files.remove_leftovers(place)
        yield


def json_kind(limit: int, check: Callable[[str], object], dumps: Callable[[Any], str]) -> FileKind:
    """JSON files, whose faults `check` raises as InputError."""

    def read(text: str, _name: str) -> Any:
        check(text)
        return msgspec.json.decode(text)

    return FileKind(limit, read, lambda document, _text, _name: dumps(document))


def toml_kind(limit: int, check: Callable[[str], object]) -> FileKind:
    """TOML files, whose faults `check` raises as InputError. All but the edits stays as written."""

    def read(text: str, _name: str) -> Any:
        check(text)
        return files.decode_toml(text)

    def write(document: Any, text: str, _name: str) -> str:
        return tomlkit.dumps(patch(tomlkit.parse(text), files.decode_toml(text), document))

    return FileKind(limit, read, write)
