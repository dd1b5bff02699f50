"""The audit notebook, run and turned into one page that needs nothing else.

Its cells run in this process, since starting a kernel would take longer than they do.
"""

import ast
import json
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from lightsout.design.analysis.audit import verdict
from lightsout.design.display import Notice
from lightsout.design.style import document
from lightsout.errors import hearing_warnings, warn
from lightsout.paths import project_folder
from lightsout.ui.runtime.markup import Html

NOTEBOOK = "06-audit.ipynb"
_ONLY_IN_NOTEBOOK = "workbench"  # the tag of cells that teach, and are about no particular pack
_ONLY_IF_SCORED = "scored"  # the tag of cells about points, which only the classic levels earn


def audit_report(source: Path | None, settings: Mapping[str, object]) -> tuple[str, str]:
    """The page, and the verdict. `settings` are the notebook's other parameters."""
    names, parts, doubts = dict[str, Any](), list[Html](), list[str]()
    for cell in json.loads((project_folder("notebooks") / NOTEBOOK).read_bytes())["cells"]:
        text, tags = "".join(cell["source"]), cell["metadata"].get("tags", [])
        is_pointless = _ONLY_IF_SCORED in tags and names["levels"].points.isna().all()
        if _ONLY_IN_NOTEBOOK in tags or is_pointless:
            continue
        if "parameters" in tags:
            names |= {"source": source, **settings}
        elif cell["cell_type"] == "markdown":
            parts.append(Html(MarkdownIt().render(text)))
        else:
            with hearing_warnings(doubts.append):
                parts.append(_output_html(cell_value(text, names)))
    for doubt in doubts:  # they go to the caller, and also head the page
        warn(doubt)
    notes = [Html(Notice(f"Note: {doubt}.", warning=True)._repr_html_()) for doubt in doubts]
    subject = source.absolute().name if source else "The classic levels"
    page = document(f"Level audit: {subject}", ("Lights Out level audit", subject), (notes, parts))
    return page, verdict(names["levels"])


def cell_value(code: str, names: dict[str, Any]) -> Any:
    """Run a notebook's cell among these names, and give the value of its last line."""
    module = ast.parse(code)
    last = module.body[-1]
    value = ast.unparse(module.body.pop()) if isinstance(last, ast.Expr) else "None"
    exec(compile(module, "<cell>", "exec"), names)
    return eval(value, names)


def _output_html(value: Any) -> Html:
    if hasattr(value, "_repr_png_"):
        picture = b64encode(value._repr_png_()).decode()
        shown = f'<img alt="{escape(value.get_label())}" src="data:image/png;base64,{picture}">'
    else:
        shown = value._repr_html_()
    return Html(f'<div class="output" tabindex="0">{shown}</div>')
