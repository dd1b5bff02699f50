"""Voilà's side of the page: its scripts, and the markup from which they show a kernel's widget."""

import json
from functools import cache
from pathlib import Path

from jupyter_core.paths import jupyter_path

from lightsout.errors import InputError
from lightsout.ui.hosts.first_screen import json_script
from lightsout.ui.runtime.markup import Html, join, tag

# Voilà uses a manager of its own, but without JupyterLab's no widget works.
_EXTENSIONS = (
    "ipycanvas",
    "anywidget",
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
)
_UNUSED_EXTENSIONS = ("@jupyterlab/mathjax-extension", "@jupyterlab/mermaid-extension")


class VoilaPage:
    def __init__(self, base_url: str) -> None:
        """Raises InputError if Voilà's or a widget's scripts are not installed."""
        self.script_url = f"{base_url}voila/static/voila.js"
        folders = {"static": _installed("voila/templates/base/static/voila.js").parent}
        extensions = []
        for name in _EXTENSIONS:
            place = f"labextensions/{name}"
            package = _installed(f"{place}/package.json", f"voila/{place}/package.json")
            folders[place] = package.parent
            extensions.append(
                {"name": name, **json.loads(package.read_bytes())["jupyterlab"]["_build"]}
            )
        self._scripts = {
            f"{place}/{path.relative_to(folder).as_posix()}": path
            for place, folder in folders.items()
            for path in folder.rglob("*.js")
        }
        self._config = {
            "appUrl": "voila/",
            "baseUrl": base_url,
            "fullStaticUrl": f"{base_url}voila/static",
            "fullLabextensionsUrl": f"{base_url}voila/labextensions",
            "federated_extensions": extensions,
            "disabledExtensions": _UNUSED_EXTENSIONS,
            "extensionConfig": {},
            "fullMathjaxUrl": None,
            "mathjaxConfig": None,
            "themesUrl": "/voila/api/themes",
            "jupyterLabTheme": "light",
            "progressiveRendering": False,
        }

    def script(self, name: str) -> bytes | None:
        """By its address under `voila/`."""
        return _read(self._scripts[name]) if name in self._scripts else None

    def ending(self, kernel_id: str, shown: object) -> str:
        """The rest of a page, after its first screen. `shown` is the notebook's MIME bundle."""
        output = {"output_type": "display_data", "data": shown, "metadata": {}, "trusted": True}
        cell = tag("div", json_script(output, "application/vnd.voila.cell-output+json"))
        parts = (
            json_script(self._config | {"kernelId": kernel_id}, id="jupyter-config-data"),
            tag("script", Html("lightsOutClaim()")),
            tag("div", cell, id="rendered_cells"),
            tag("script", src=self.script_url),
        )
        return f"{join(parts).text}</body></html>"


_read = cache(Path.read_bytes)


def _installed(*names: str) -> Path:
    """The first of these files that is in one of Jupyter's data folders."""
    for path in (Path(found) for name in names for found in jupyter_path(name)):
        if path.is_file():
            return path
    raise InputError(f"{names[0]} is in none of Jupyter's data folders; install Lights Out again")
