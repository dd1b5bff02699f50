"""Pyodide and the wasm wheels: pinned by hash in `pins/`, fetched on first use, and cached."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from lightsout.errors import InputError
from lightsout.formats.files import write_atomically

CACHE_VARIABLE = "LIGHTSOUT_CACHE"
OLDEST_NODE = 18

_PINS = Path(__file__).with_name("pins")
_MOST_KEPT = 128
_NO_NODE = (
    f"exporting needs Node.js {OLDEST_NODE} or newer with npm, to fetch and run Pyodide. Get it "
    "from https://nodejs.org, or with: brew install node, winget install OpenJS.NodeJS.LTS, or "
    "conda install -c conda-forge nodejs"
)


def find_node() -> tuple[str, str]:
    """The paths of `node` and `npm`: on PATH, or else beside this Python."""
    for folders in (None, str(Path(sys.executable).parent)):
        node, npm = (shutil.which(name, path=folders) for name in ("node", "npm"))
        if node and npm:
            major = run("Node.js does not start", node, "-p", "parseInt(process.versions.node)")
            if int(major) >= OLDEST_NODE:
                return node, npm
    raise InputError(_NO_NODE)


def run(failure: str, *command: str | Path, **options: Any) -> str:
    """A program's output. If it fails, its last words follow `failure` in an InputError."""
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", **options
    )
    if done.returncode:
        last_words = [line[:300] for line in done.stderr.strip().splitlines()[-8:]]
        raise InputError("\n".join([f"{failure}:", *last_words]))
    return str(done.stdout)


def cache_folder() -> Path:
    """Each set of pins has a folder of its own, which exists only once it is complete."""
    digest = hashlib.sha256(b"".join(pin.read_bytes() for pin in sorted(_PINS.iterdir())))
    root = Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("lightsout"))
    return root.absolute() / f"pyodide-{digest.hexdigest()[:12]}"


def pyodide_in(folder: Path) -> Path:
    return folder / "node_modules" / "pyodide"


def build_facts(folder: Path) -> dict[str, str]:
    """Pyodide's own account of its Python version and ABI."""
    lock = json.loads((pyodide_in(folder) / "pyodide-lock.json").read_bytes())
    return dict(lock["info"])


def download() -> Path:
    """The cache's folder, with Pyodide in `node_modules` and the unpacked wheels in `site`."""
    if (folder := cache_folder()).is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(
                shutil.copytree(_PINS, Path(scratch, "draft"), copy_function=shutil.copyfile)
            )
            draft.chmod(0o755)
            _fetch_into(draft)
            draft.rename(folder)
    except OSError as error:
        if not folder.is_dir():  # or another export has just filled it
            cause = f"cannot hold the cache: {error.strerror}; set {CACHE_VARIABLE} to another"
            raise InputError(f"{folder.parent}: {cause}") from None
    return folder


def kept(cache: Path, made_from: bytes, make: Callable[[], bytes]) -> bytes:
    """What `make` gives, or gave an earlier export. The results last used stay in the cache."""
    path = cache / "made" / hashlib.sha256(made_from).hexdigest()
    with suppress(OSError):
        os.utime(path)
        return path.read_bytes()
    made = make()
    with suppress(OSError, InputError):  # a cache that cannot be written only costs time
        write_atomically({path: made})
        for stale in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-_MOST_KEPT]:
            stale.unlink()
    return made


def _fetch_into(folder: Path) -> None:
    node, npm = find_node()
    path = os.pathsep.join([str(Path(node).parent), os.environ.get("PATH", "")])
    npm_ci = (npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund")
    run("npm could not fetch Pyodide", *npm_ci, cwd=folder, env=os.environ | {"PATH": path})
    facts = build_facts(folder)
    run(
        "pip could not fetch the wasm wheels",
        *(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"),
        f"--python-version={facts['python']}",
        f"--platform=pyemscripten_{facts['abi_version']}_wasm32",
        *("--require-hashes", "--requirement=wheels.txt", "--dest=wheels"),
        cwd=folder,
    )
    for wheel in (folder / "wheels").iterdir():
        shutil.unpack_archive(wheel, folder / "site", "zip")
