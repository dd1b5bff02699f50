"""Everything that players read passes through here. The server's locale picks the language."""

import gettext
from pathlib import Path

_catalogue = gettext.translation("lightsout", Path(__file__).with_name("locale"), fallback=True)

_ = _catalogue.gettext
ngettext = _catalogue.ngettext

LANGUAGE = _catalogue.info().get("language", "en").replace("_", "-")
