from functools import cache

import pytest
from ipywidgets.widgets import widget

from lightsout.formats import campaign_file, pack_file
from lightsout.paths import project_folder

_SHIPPED = project_folder("levels")


def _once(read):
    """The shipped levels never change under a test, so every game shares one reading of them."""
    kept = cache(read)
    return lambda path=None: (kept if path and path.is_relative_to(_SHIPPED) else read)(path)


_READERS = {
    "lightsout.ui.hosts.widget.read_classic": _once(pack_file.read_classic),
    "lightsout.ui.state.session.read_pack": _once(pack_file.read_pack),
    "lightsout.formats.campaign_file.read_campaign": _once(campaign_file.read_campaign),
}


@pytest.fixture(autouse=True)
def shared_levels(monkeypatch):
    for name, reader in _READERS.items():
        monkeypatch.setattr(name, reader)


@pytest.fixture(autouse=True)
def closed_widgets():
    """ipywidgets keeps every open widget, and so its whole game, which slows each collection."""
    known = set(widget._instances)
    yield
    for made in [each for name, each in widget._instances.items() if name not in known]:
        made.close()
