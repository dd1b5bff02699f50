"""The scripts and styles that both hosts give the browser."""

from pathlib import Path

_UI = Path(__file__).parent.parent


def script(name: str) -> str:
    """One of the bundles that `make scripts` builds from the modules in the `scripts` folders."""
    return (_UI / "bundles" / f"{name}.js").read_text(encoding="utf-8")


def styles() -> str:
    """Every style sheet, in order of name."""
    sheets = sorted((_UI / "styles").glob("*.css"))
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
