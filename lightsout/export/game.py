"""The game as static files: whole, needing no server of ours, or as a shell for a hosted one."""

import hashlib
import io
import json
import marshal
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import msgspec

from lightsout.export.downloads import build_facts, find_node, kept, pyodide_in, run
from lightsout.formats import pack_file
from lightsout.formats.bundle_file import read_bundles
from lightsout.formats.campaign_file import pack_path, read_campaign
from lightsout.formats.files import MIB, read_game_text
from lightsout.formats.pack_file import read_classic
from lightsout.formats.settings import Settings
from lightsout.i18n import ENGLISH, LANGUAGES, catalogue_path, is_installed
from lightsout.mesa.sdk import sdk_source
from lightsout.ui.hosts import assets
from lightsout.ui.hosts import first_screen as pages
from lightsout.ui.hosts.first_screen import NIGHT, TITLE
from lightsout.ui.runtime.markup import Html, join, tag

_HERE = Path(__file__).parent
_SDK = "sdk/mesa-sdk.js"  # PlayMesa asks for this very name
_LANGUAGES = "languages/"  # a player downloads only the files of their own
_OFFLINE_TO_COME = "offline-unnamed.js"
_MAX_FILE = 64 * MIB
# The mode of ui/screens that each entry of `levels` travels with. The rest come with the game.
_MODES = {"campaign": "campaign", "economy.toml": "campaign", "packs": "packs", "races": "race"}


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


class Site(dict[str, bytes]):
    """Files by their paths. It starts with the SDK, which `sdk` addresses."""

    def __init__(self) -> None:
        super().__init__({_SDK: sdk_source().encode()})
        self.sdk = f"{_SDK}?v={version_of(self[_SDK])}"

    def add_versioned(self, name: str, content: str | bytes) -> str:
        """Give the file a name that changes with its content, since a CDN caches by name."""
        data, path = content.encode() if isinstance(content, str) else content, PurePosixPath(name)
        versioned = str(path.with_stem(f"{path.stem}-{version_of(data)}"))
        self[versioned] = data
        return versioned

    def add_words(self, settings: Settings | None = None) -> dict[str, str]:
        """The texts of the pages before Python. Gives each file's name, by language."""
        return {
            code: self.add_versioned(f"{_LANGUAGES}{code}.js", pages.words_script(code, settings))
            for code in LANGUAGES
        }


def zipped(files: Mapping[str, bytes], compression: int = ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # Unix, readable by all
            archive.writestr(entry, files[name], compression)
    return buffer.getvalue()


def level_files(folder: Path) -> dict[str, bytes]:
    """What the game reads from a `levels` folder, in UTF-8. Raises InputError for a fault."""
    paths = [pack_file.pack_path(folder, variant.name) for variant in read_classic(folder)]
    paths += [pack_path(folder, pack.number) for pack in read_campaign(folder).packs]
    paths += [pack_file.pack_path(folder, pack_id) for pack_id in pack_file.read_packs(folder)]
    read_bundles(folder / "races")  # the game cannot do without them
    paths += [p for p in (folder / "races").iterdir() if p.suffix.lower() in (".json", ".jsonl")]
    paths.append(folder / "economy.toml")
    return {
        f"levels/{path.relative_to(folder).as_posix()}": read_game_text(path, _MAX_FILE).encode()
        for path in paths
    }


def game_site(cache: Path, levels: dict[str, bytes], settings: Settings) -> Site:
    """`cache` is what `downloads.download` gives, and `levels` the `level_files` of `settings`."""
    site = Site()
    # Some hosts do not know the type of an .mjs file, and a browser then refuses it.
    loader, glue = (
        site.add_versioned(f"python/{name}.js", (pyodide_in(cache) / f"{name}.mjs").read_bytes())
        for name in ("pyodide", "pyodide.asm")
    )
    inside = msgspec.json.encode(msgspec.structs.replace(settings, levels="/game/levels")).decode()
    config = {
        "offline": _OFFLINE_TO_COME,
        "playtest": settings.playtest,
        "worker": site.add_versioned("python/worker.js", assets.script("worker")),
        "parts": {"loader": loader, "glue": glue, "lock": build_facts(cache), "settings": inside},
        **_add_packs(site, cache, levels),
    }
    top, words = pages.page_top(TITLE, _app_links(site)), site.add_words(settings)
    page = top + pages.first_screen("exported", words, settings, site.sdk, **config)
    common = {name for name in site if not name.startswith(_LANGUAGES)}
    files = json.dumps(sorted(common - {_SDK} | {site.sdk}))
    # The page names the service worker, whose name must change with anything else in the page.
    script = f"// {version_of(page.encode())}\nglobalThis.FILES = {files};\n"
    offline = site.add_versioned("offline.js", script + assets.script("offline"))
    site["index.html"] = page.replace(_OFFLINE_TO_COME, offline).encode()
    site.update(_licences(cache))
    return site


def _add_packs(site: Site, cache: Path, levels: Mapping[str, bytes]) -> dict[str, object]:
    """Add Python, the game, its modes and its catalogues. Gives what the page must know of them.

    Each is deflated whole, which beats a zip's file-by-file compression. It is not gzip, because
    some hosts recognise that and have the browser undo it.
    """

    def add(name: str, pack: bytes) -> str:
        return site.add_versioned(f"{name}.bin", kept(cache, pack, partial(zlib.compress, pack, 9)))

    sources = [*_HERE.parent.rglob("*.py"), _HERE / "compile.mjs"]
    source = _joined({str(path): path.read_bytes() for path in sources})
    parts = defaultdict(dict, marshal.loads(kept(cache, source, partial(_traced, cache))))
    for name, content in levels.items():
        parts[_MODES.get(name.split("/")[1], "game")][name] = content
    stdlib, game = parts.pop("stdlib"), parts.pop("game")
    # A mode's files are empty until one is opened: see ui/hosts/worker.py.
    late: dict[str, str] = {}
    for mode, files in parts.items():
        late |= dict.fromkeys(files, add(f"python/mode-{mode}", _joined(files)))
    game |= dict.fromkeys(late, b"") | {"late.json": json.dumps(late, sort_keys=True).encode()}
    packs = {
        "wasm": add("python/wasm", (pyodide_in(cache) / "pyodide.asm.wasm").read_bytes()),
        "stdlib": add("python/stdlib", zipped(stdlib, ZIP_STORED)),
        "game": add("python/game", _joined(game)),
    }
    translated = (code for code in LANGUAGES if code != ENGLISH and is_installed(code))
    return {
        "catalogues": {c: add(_LANGUAGES + c, catalogue_path(c).read_bytes()) for c in translated},
        "packs": {name: {"file": file, "size": len(site[file])} for name, file in packs.items()},
        "modes": sorted({*late.values()}),
    }


def _traced(cache: Path) -> bytes:
    """What tracer.py writes."""
    with tempfile.TemporaryDirectory() as out:
        loader = (pyodide_in(cache) / "pyodide.mjs").as_uri()
        command = (find_node()[0], _HERE / "compile.mjs", loader, cache / "site", _HERE.parent, out)
        run(f"Pyodide could not compile the game; if {cache} is damaged, delete it", *command)
        return Path(out, "parts").read_bytes()


def _joined(files: Mapping[str, bytes]) -> bytes:
    """In the version of marshal that every Python writes alike, and reads with no import."""
    return marshal.dumps(dict(sorted(files.items())), 2)


def _licences(cache: Path) -> dict[str, bytes]:
    """Pyodide's package has no licence files, so those are ours; the wheels bring their own."""
    texts = {path.name: path.read_bytes() for path in (_HERE / "licences").iterdir()}
    for folder in (cache / "site").glob("*.dist-info/licenses"):
        texts[f"{folder.parent.name.partition('-')[0]}.txt"] = b"\n".join(
            f"== {path.relative_to(folder).as_posix()} ==\n\n".encode() + path.read_bytes()
            for path in sorted(filter(Path.is_file, folder.rglob("*")))
        )
    return {f"licences/{name}": text for name, text in texts.items()}


def _app_links(site: Site) -> Html:
    """What a phone needs to install the game."""
    icons = [
        {
            "src": site.add_versioned(
                f"icon{side}.png", (_HERE / f"icons/{side}.png").read_bytes()
            ),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for side in (192, 512)
    ]
    manifest = {
        "name": TITLE,
        "start_url": "./",
        "display": "standalone",
        "background_color": NIGHT,
        "theme_color": NIGHT,
        "icons": icons,
    }
    return join(
        tag("link", rel="manifest", href=site.add_versioned("app.json", json.dumps(manifest))),
        tag("link", rel="apple-touch-icon", href=icons[0]["src"]),
    )


def shell_site(url: str) -> Site:
    """A small page that frames the hosted game, and relays the SDK between it and a portal."""
    site, flags = Site(), tag("code", id="lo-flags", dir="ltr")
    causes = (
        tag("p", text, flags if cause == "refused" else None, data_cause=cause, hidden=True)
        for cause, text in pages.SHELL.items()
    )
    body = join(
        tag("iframe.hosted", id="lo-hosted", title=TITLE, allow="clipboard-write; autoplay"),
        pages.splash(TITLE, causes, id="lo-notice", role="status"),
        pages.words_swapper(site.add_words()),
        pages.inline_script("shell", {"game": url}),
    )
    site["index.html"] = (pages.page_top(TITLE) + body.text).encode()
    return site
