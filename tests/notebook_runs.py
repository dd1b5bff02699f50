"""Runs a workbench notebook through papermill."""

import papermill

from lightsout.paths import project_folder


def run_notebook(name, tmp_path, **parameters):
    """The text of every output of notebooks/<name>.ipynb, run with `parameters`."""
    folder = project_folder("notebooks")
    source = folder / f"{name}.ipynb"
    assert parameters.keys() <= papermill.inspect_notebook(source).keys()
    notebook = papermill.execute_notebook(
        source, tmp_path / source.name, parameters, cwd=folder, progress_bar=False
    )
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = (
        output.get("text") or output["data"].get("text/markdown") or output["data"]["text/plain"]
        for output in outputs
    )
    return "\n".join(texts)
