"""The game as static files: whole, needing no server of ours, or as a shell for a hosted one."""

import json
import zlib
from pathlib import Path

import msgspec

from lightsout.export import runtime
from lightsout.export.archive import SDK_PATH, Site, version_of
from lightsout.export.downloads import build_facts, pyodide_in
from lightsout.formats import pack_file
from lightsout.formats.bundle_file import read_bundles
from lightsout.formats.campaign_file import pack_path, read_campaign
from lightsout.formats.files import MIB, read_game_text
from lightsout.formats.pack_file import read_classic
from lightsout.formats.settings import Settings
from lightsout.i18n import ENGLISH, LANGUAGES, catalogue_path, is_installed
from lightsout.ui.hosts import assets
from lightsout.ui.hosts.first_screen import (
    NIGHT,
    SHELL,
    TITLE,
    first_screen,
    inline_script,
    page_top,
    splash,
    words_script,
    words_swapper,
)
from lightsout.ui.runtime.markup import Html, join, tag

_ICONS = Path(__file__).with_name("icons")
_OFFLINE_TO_COME = "offline-unnamed.js"
_MAX_FILE = 64 * MIB
_ICON_SIDES = (192, 512)
_LANGUAGES = "languages/"  # a player downloads only the files of their own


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
    site, pyodide = Site(), pyodide_in(cache)
    inside = msgspec.structs.replace(settings, levels=f"{runtime.FOLDER}/levels")
    # Some hosts do not know the type of an .mjs file, and a browser then refuses it.
    loader, glue = (
        site.add_versioned(f"python/{name}.js", (pyodide / f"{name}.mjs").read_bytes())
        for name in ("pyodide", "pyodide.asm")
    )
    config = {
        "offline": _OFFLINE_TO_COME,
        "playtest": settings.playtest,
        "worker": site.add_versioned("python/worker.js", assets.script("worker")),
        "parts": {
            "loader": loader,
            "glue": glue,
            "lock": build_facts(cache),
            "settings": msgspec.json.encode(inside).decode(),
        },
        "catalogues": _add_catalogues(site),
        **runtime.add_python(site, cache, levels),
    }
    top, words = page_top(TITLE, _app_links(site)), _add_words(site, settings)
    page = top + first_screen("exported", words, settings, site.sdk, **config)
    common = {name for name in site if not name.startswith(_LANGUAGES)}
    files = json.dumps(sorted(common - {SDK_PATH} | {site.sdk}))
    # The page names the service worker, whose name must change with anything else in the page.
    script = f"// {version_of(page.encode())}\nglobalThis.FILES = {files};\n"
    offline = site.add_versioned("offline.js", script + assets.script("offline"))
    site["index.html"] = page.replace(_OFFLINE_TO_COME, offline).encode()
    site.update(runtime.licences(cache))
    return site


def _app_links(site: Site) -> Html:
    """What a phone needs to install the game."""
    icons = [
        {
            "src": site.add_versioned(f"icon{side}.png", (_ICONS / f"{side}.png").read_bytes()),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for side in _ICON_SIDES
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
        for cause, text in SHELL.items()
    )
    body = join(
        tag("iframe.hosted", id="lo-hosted", title=TITLE, allow="clipboard-write; autoplay"),
        splash(TITLE, causes, id="lo-notice", role="status"),
        words_swapper(_add_words(site)),
        inline_script("shell", {"game": url}),
    )
    site["index.html"] = (page_top(TITLE) + body.text).encode()
    return site


def _add_words(site: Site, settings: Settings | None = None) -> dict[str, str]:
    """The texts of the pages before Python. Gives each file's name, by language."""
    return {
        c: site.add_versioned(f"{_LANGUAGES}{c}.js", words_script(c, settings)) for c in LANGUAGES
    }


def _add_catalogues(site: Site) -> dict[str, str]:
    """Deflated, as the packs of `runtime` are."""
    return {
        code: site.add_versioned(
            f"{_LANGUAGES}{code}.bin", zlib.compress(catalogue_path(code).read_bytes(), 9)
        )
        for code in LANGUAGES
        if code != ENGLISH and is_installed(code)
    }
