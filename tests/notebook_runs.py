"""Runs a workbench notebook with other parameters.

papermill puts them in, and the cells then run in the test's own process, which has paid for the
imports already. Real kernels run every notebook under nbval, and a sweep under papermill.
"""

import contextlib
import io

from papermill.iorw import load_notebook_node
from papermill.parameterize import parameterize_notebook

from lightsout.design.analysis.report import cell_value
from lightsout.paths import project_folder


def run_notebook(name, workspace=None, **parameters):
    """The text of every output of notebooks/<name>.ipynb, run with `parameters`."""
    folder, printed, names = project_folder("notebooks"), io.StringIO(), {}
    notebook = parameterize_notebook(load_notebook_node(str(folder / f"{name}.ipynb")), parameters)
    with contextlib.chdir(workspace or folder), contextlib.redirect_stdout(printed):
        for cell in notebook.cells:
            if cell.cell_type == "code":
                _show(cell_value(cell.source, names))
            if "parameters" in cell.metadata.tags:
                assert parameters.keys() <= names.keys()
    return printed.getvalue()


def _show(value):
    if hasattr(value, "set_layout_engine"):  # fitting a plot's margins is most of its drawing
        value.set_layout_engine("none")
    for picture in ("_repr_png_", "_repr_svg_", "_repr_html_"):
        getattr(value, picture, lambda: None)()
    if value is not None:
        print(getattr(value, "_repr_markdown_", value.__repr__)())
