"""Runs every notebook and stores its outputs, as is needed after retuning the shipped levels."""

import sys

import nbformat
from nbclient import NotebookClient

from lightsout.formats.files import write_atomically
from lightsout.paths import project_folder

WIDGET = "application/vnd.jupyter.widget-view+json"


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, record_timing=False)
    client.execute(cwd=path.parent)
    for cell in notebook.cells:
        if "nbval-ignore-output" in cell.metadata.get("tags", ()):
            cell.outputs = []
        # A widget lives only as long as its kernel; a reader would see an error in its place.
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop(WIDGET, None)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python"}
    write_atomically({path: nbformat.writes(notebook) + "\n"})


if __name__ == "__main__":
    for path in sorted(project_folder("notebooks").glob("*.ipynb")):
        if path.name.startswith(tuple(sys.argv[1:]) or ""):
            print(path.name)
            refresh(path)
