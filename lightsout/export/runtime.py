"""The Python that the exported game brings along, cut down to what the game imports."""

import json
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from zipfile import ZIP_STORED

from msgspec import msgpack

from lightsout.export.archive import Site, files_under, zipped
from lightsout.export.downloads import find_node, kept, pyodide_in, run

FOLDER = "/game"  # where the worker unpacks the game's pack

_HERE = Path(__file__).parent
# The mode in ui/screens that each entry of `levels` travels with. The rest come with the game.
_MODES = {"campaign": "campaign", "economy.toml": "campaign", "packs": "packs", "races": "race"}


def add_python(site: Site, cache: Path, levels: Mapping[str, bytes]) -> dict[str, object]:
    """Add the interpreter, its library, the game and its modes. Gives what the page must know.

    Each is deflated whole, which beats a zip's file-by-file compression. It is not gzip, because
    some hosts recognise that and have the browser undo it.
    """

    def add(name: str, pack: bytes) -> str:
        deflated = kept(cache, pack, partial(zlib.compress, pack, 9))
        return site.add_versioned(f"python/{name}.bin", deflated)

    sources = sorted([*_HERE.parent.rglob("*.py"), _HERE / "compile.mjs"])
    source = msgpack.encode([(str(path), path.read_bytes()) for path in sources])
    parts: dict[str, dict[str, bytes]] = defaultdict(dict)
    for path, content in msgpack.decode(kept(cache, source, partial(_compiled, cache))).items():
        part, _, name = path.partition("/")
        parts[part][name] = content
    for name, content in levels.items():
        parts[_MODES.get(name.split("/")[1], "game")][name] = content
    stdlib, game = parts.pop("stdlib"), parts.pop("game")
    # A mode's files are empty until one is opened: see ui/hosts/worker.py.
    late: dict[str, str] = {}
    for mode, files in parts.items():
        late |= dict.fromkeys(files, add(f"mode-{mode}", msgpack.encode(files, order="sorted")))
    game |= dict.fromkeys(late, b"") | {"late.json": json.dumps(late, sort_keys=True).encode()}
    packs = {
        "wasm": add("wasm", (pyodide_in(cache) / "pyodide.asm.wasm").read_bytes()),
        "stdlib": add("stdlib", zipped(stdlib, ZIP_STORED)),
        "game": add("game", _joined(game)),
    }
    return {
        "packs": {name: {"file": file, "size": len(site[file])} for name, file in packs.items()},
        "modes": sorted({*late.values()}),
    }


def _compiled(cache: Path) -> bytes:
    """The files that tracer.py writes, by their paths."""
    with tempfile.TemporaryDirectory() as out:
        loader = (pyodide_in(cache) / "pyodide.mjs").as_uri()
        command = (find_node()[0], _HERE / "compile.mjs", loader, cache / "site", _HERE.parent, out)
        run(f"Pyodide could not compile the game; if {cache} is damaged, delete it", *command)
        return msgpack.encode(files_under(Path(out)))


def _joined(files: Mapping[str, bytes]) -> bytes:
    """The form that `unpack` reads, in ui/hosts/scripts/python.js."""
    names = sorted(files)
    listing = json.dumps([(name, len(files[name])) for name in names]).encode()
    return b"\n".join([listing, b"".join(files[name] for name in names)])


def licences(cache: Path) -> dict[str, bytes]:
    """Pyodide's package has no licence files, so those are ours; the wheels bring their own."""
    texts = files_under(_HERE / "licences")
    for folder in sorted((cache / "site").glob("*.dist-info/licenses")):
        parts = sorted(files_under(folder).items())
        name = folder.parent.name.partition("-")[0]
        texts[f"{name}.txt"] = b"\n".join(b"== %b ==\n\n%b" % (p.encode(), t) for p, t in parts)
    return {f"licences/{name}": text for name, text in texts.items()}
