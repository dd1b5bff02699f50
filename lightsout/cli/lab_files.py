"""How the workbench's JupyterLab saves notebooks, so that opening one leaves git clean.

As soon as a kernel starts, Lab puts that kernel's name and version into the notebook, and autosaves
it. Running a tool adds an empty cell, new counts, and the id of a widget that will die with its
kernel. None of that is the designer's work, so it stays out of the file.
"""

# mypy: allow-untyped-calls

from contextlib import suppress
from copy import deepcopy
from typing import Any, TypeAlias

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from tornado.web import HTTPError

Json: TypeAlias = dict[str, Any]

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_KERNEL = ("kernelspec", "language_info")
_VIEW_STATE = ("collapsed", "scrolled", "jp-MarkdownHeadingCollapsed", "jupyter", "execution")
_UNSAID = {"editable": True, "slideshow": {"slide_type": ""}, "tags": []}  # from the side panel


class TidyNotebooks(AsyncLargeFileManager):
    """A page that is reloaded gets the notebook as it sent it, and so finds its tools again."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._live: dict[str, tuple[object, Json]] = {}  # by path, with the time of the save

    async def save(self, model: Json, path: str = "") -> Any:
        if model.get("type") != "notebook":
            return await super().save(model, path)
        sent = model["content"]
        with suppress(HTTPError):  # a file that is missing or broken has nothing to keep
            stored = await super().get(path, type="notebook")
            model = model | {"content": _tidied(sent, stored["content"])}
        saved = await super().save(model, path)
        self._live[saved["path"]] = saved["last_modified"], sent
        return saved

    async def get(self, path: str, *arguments: Any, **options: Any) -> Any:
        model = await super().get(path, *arguments, **options)
        written, notebook = self._live.get(model["path"], (None, {}))
        is_live = model["type"] == "notebook" and written == model["last_modified"]
        return model | {"content": deepcopy(notebook)} if is_live and model["content"] else model


def _tidied(notebook: Json, stored: Json) -> Json:
    """The designer's text, code and new results, and all else as it is `stored`."""
    metadata, was = notebook["metadata"], stored["metadata"]
    if "widgets" in metadata:  # the designer has asked Lab to save the widgets' state
        return notebook
    known = {cell["id"]: cell for cell in stored["cells"] if "id" in cell}
    cells = [_cell(cell, known.get(cell.get("id"))) for cell in deepcopy(notebook["cells"])]
    while len(cells) > len(stored["cells"]) and not cells[-1]["source"]:
        cells.pop()
    if metadata.get("kernelspec", {}).get("name") == was.get("kernelspec", {}).get("name"):
        metadata = metadata | {key: was[key] for key in _KERNEL if key in was}
    return notebook | {"cells": cells, "metadata": metadata}


def _cell(cell: Json, stored: Json | None) -> Json:
    for output in cell.get("outputs", ()):
        output.get("data", {}).pop(_WIDGET_VIEW, None)
    if stored is None or _work(cell) != _work(stored):
        return cell
    trust = {key: value for key, value in cell["metadata"].items() if key == "trusted"}
    return stored | {"metadata": stored["metadata"] | trust}


def _work(cell: Json) -> Json:
    """A cell without what changes when it is merely looked at or run again."""
    metadata = {
        key: value
        for key, value in cell["metadata"].items()
        if key not in (*_VIEW_STATE, "trusted") and (key, value) not in _UNSAID.items()
    }
    outputs = [output | {"execution_count": None} for output in cell.get("outputs", ())]
    return cell | {"metadata": metadata, "outputs": outputs, "execution_count": None}
