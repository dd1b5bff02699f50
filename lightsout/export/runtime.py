"""The Python that the exported game brings along, cut down to what the game imports."""

import json
import tempfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_STORED

from lightsout.export.archive import files_under, zipped
from lightsout.export.downloads import find_node, pyodide_in, run

FOLDER = "/game"  # where the worker unpacks the game's pack

_HERE = Path(__file__).parent


def make_packs(cache: Path, data: Mapping[str, bytes]) -> dict[str, bytes]:
    """The interpreter, its standard library, and the game with its libraries and `data`.

    Each is deflated whole, which beats a zip's file-by-file compression. It is not gzip, because
    some hosts recognise that and have the browser undo it.
    """
    pyodide = pyodide_in(cache)
    with tempfile.TemporaryDirectory() as out:
        loader, folders = (pyodide / "pyodide.mjs").as_uri(), (cache / "site", _HERE.parent, out)
        command = (find_node()[0], _HERE / "compile.mjs", loader, *folders)
        run(f"Pyodide could not compile the game; if {cache} is damaged, delete it", *command)
        stdlib, game = (files_under(Path(out, name)) for name in ("stdlib", "game"))
    packs = {
        "wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "stdlib": zipped(stdlib, ZIP_STORED),
        "game": _joined({**game, **data}),
    }
    return {name: zlib.compress(pack, 9) for name, pack in packs.items()}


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
