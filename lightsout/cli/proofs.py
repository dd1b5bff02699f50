"""A check that has found no fault is not made again until a file that it read has changed."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from platformdirs import user_cache_path

import lightsout
from lightsout.errors import InputError
from lightsout.formats.files import write_atomically


def unless_proved(check: Callable[[Path], list[str]], folder: Path, *reads: str) -> list[str]:
    """The faults that `check` finds in `folder`, where it reads files that match these patterns."""
    proof = user_cache_path("lightsout") / "proofs" / check.__name__
    files = [path for pattern in reads for path in folder.resolve().glob(pattern)]
    stamp = ""
    with suppress(OSError):
        stamp = _stamp([*files, *Path(lightsout.__file__).parent.rglob("*.py")])
        if proof.read_bytes() == stamp.encode():
            return []
    if not (faults := check(folder)) and stamp:
        with suppress(InputError):  # with nowhere to note it, the check is only made again
            write_atomically({proof: stamp})
    return faults


def _stamp(files: Iterable[Path]) -> str:
    """Any write moves a file's `ctime`, even one that puts its size and its `mtime` back."""
    states = ((path, path.stat()) for path in sorted(files))
    seen = [(str(path), now.st_size, now.st_mtime_ns, now.st_ctime_ns) for path, now in states]
    return blake2b(repr((sys.version, seen)).encode()).hexdigest()
