"""Updates and compiles the catalogues of the languages that are named, or of all."""

import sys

from babel.messages.pofile import PoFileError

from tests.locales.catalogues import TRANSLATED, po_path, update


def update_all(codes):
    for code in codes:
        if code not in TRANSLATED:
            yield f"{code}: there is no such catalogue; choose from {', '.join(TRANSLATED)}"
            continue
        try:
            yield from update(code)
        except (PoFileError, ValueError) as fault:
            yield f"{po_path(code).name}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(update_all(sys.argv[1:] or TRANSLATED)) or 0)
