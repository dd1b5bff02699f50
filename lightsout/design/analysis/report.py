"""The audit notebook, run through papermill and turned into one page that needs nothing else."""

import tempfile
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbconvert.filters import markdown2html

from lightsout.design.display import Notice
from lightsout.errors import InputError
from lightsout.paths import levels_folder, project_folder

NOTEBOOK = "06-audit.ipynb"
_ONLY_IN_NOTEBOOK = "workbench"  # the tag of cells that teach, and are about no particular pack
_ONLY_IF_SCORED = "scored"  # the tag of cells about points, which only the classic levels earn

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>Level audit: {subject}</title>
<style>{style}</style>
</head>
<body>
<header><p>Lights Out level audit</p><h1>{subject}</h1></header>
<main>
{body}
</main>
</body>
</html>
"""


class _ThisInterpreter(AsyncKernelManager):
    """With no folders to search, no other environment's `python3` kernel can be picked."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))


def executed(notebook: nbformat.NotebookNode, parameters: Mapping[str, object]) -> Any:
    """The notebook as papermill has run it. A cell's error becomes an InputError."""
    # In a folder of its own, the kernel cannot import a user's stray random.py.
    with tempfile.TemporaryDirectory() as folder:
        try:
            return papermill.execute_notebook(
                notebook,
                None,
                dict(parameters),
                kernel_name=NATIVE_KERNEL_NAME,
                kernel_manager_class=_ThisInterpreter,
                cwd=folder,
                progress_bar=False,
            )
        except papermill.PapermillExecutionError as error:
            raise InputError(error.evalue) from None


def report_html(
    source: Path | None, settings: Mapping[str, object], doubts: Sequence[str], *, is_scored: bool
) -> str:
    """`settings` are the notebook's parameters, and `doubts` the warnings that head the page."""
    notebook = nbformat.read(project_folder("notebooks") / NOTEBOOK, as_version=4)
    left_out = {_ONLY_IN_NOTEBOOK} if is_scored else {_ONLY_IN_NOTEBOOK, _ONLY_IF_SCORED}
    notebook.cells = [
        cell for cell in notebook.cells if left_out.isdisjoint(cell.metadata.get("tags", []))
    ]
    path = (source or levels_folder()).expanduser().absolute()
    try:
        notebook = executed(notebook, {"source": str(path), **settings})
    except InputError as error:
        raise InputError(f"the audit stopped: {error}") from None
    notes = [Notice(f"Note: {doubt}.", warning=True)._repr_html_() for doubt in doubts]
    return _PAGE.format(
        subject=escape(path.name if source else "The classic levels"),
        style=files(__package__).joinpath("report.css").read_text("utf-8"),
        body="\n".join(filter(None, [*notes, *map(_cell_html, notebook.cells)])),
    )


def _cell_html(cell: nbformat.NotebookNode) -> str:
    """Prose, tables and plots. Code and printed warnings, which can hold paths, stay behind."""
    if cell.cell_type == "markdown":
        return str(markdown2html(cell.source))
    parts = []
    for data in (output.get("data", {}) for output in cell.outputs):
        if "image/png" in data:
            title = escape(data["text/plain"].removeprefix("<Plot: ").removesuffix(">"))
            parts.append(f'<img alt="{title}" src="data:image/png;base64,{data["image/png"]}">')
        elif "text/html" in data:
            parts.append(data["text/html"])
    return "".join(f'<div class="output" tabindex="0">{part}</div>' for part in parts)
