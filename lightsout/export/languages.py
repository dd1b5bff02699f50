"""Each language's files in a zip. A player downloads only those of their own."""

import zlib

from lightsout.export.archive import Site
from lightsout.i18n import ENGLISH, LANGUAGES, catalogue_path, is_installed
from lightsout.ui.hosts.page_texts import words_script

FOLDER = "languages/"


def add_words(site: Site) -> dict[str, str]:
    """The texts of the pages before Python. Gives each file's name, by language."""
    return {c: site.add_versioned(f"{FOLDER}{c}.js", words_script(c)) for c in LANGUAGES}


def add_catalogues(site: Site) -> dict[str, str]:
    """Deflated, as the packs of `runtime` are."""
    return {
        code: site.add_versioned(
            f"{FOLDER}{code}.bin", zlib.compress(catalogue_path(code).read_bytes(), 9)
        )
        for code in LANGUAGES
        if code != ENGLISH and is_installed(code)
    }
