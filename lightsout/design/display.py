"""Tables and notices for notebooks and reports. Whatever a user wrote stays text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import starmap

import pandas as pd

from lightsout.board import Board
from lightsout.design.style import ACCENT, WARNING
from lightsout.ui.runtime.markup import Content, Html, join, tag

_NO_MATHS = {"class": "tex2jax_ignore mathjax_ignore"}  # or Jupyter would typeset $names$
_LONGEST_CELL = 200


@dataclass(frozen=True)
class Notice:
    """A sentence that should not be missed."""

    text: str
    warning: bool = False

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        colour = WARNING if self.warning else ACCENT
        box = f"border-left:4px solid {colour};background:{colour}14;padding:.7em 1em"
        return tag("p", tag("b", self.text), style=f"{box};white-space:pre-line", **_NO_MATHS).text


@dataclass(frozen=True, eq=False)
class Table:
    """A DataFrame's columns, with boards drawn, gaps as dashes, and a format for any column."""

    frame: pd.DataFrame
    formats: Mapping[str, str] = field(default_factory=dict)
    empty: str = "None."
    limit: int = 300

    def _text(self, column: object, value: object) -> str:
        if pd.isna(value):
            return "–"
        plain = "," if pd.api.types.is_integer(value) else ""
        return format(value, self.formats.get(str(column), plain))

    def _rows(self) -> list[list[tuple[object, str]]]:
        shown = self.frame.head(self.limit)
        return [
            [(value, self._text(name, value)) for name, value in zip(shown, row, strict=True)]
            for row in shown.itertuples(index=False)
        ]

    def _rest(self) -> str:
        hidden = len(self.frame) - self.limit
        return f"And {hidden:,} more rows." if hidden > 0 else ""

    def __repr__(self) -> str:
        if self.frame.empty:
            return self.empty
        lines = [list(map(str, self.frame)), *([text for _, text in row] for row in self._rows())]
        return "\n".join([*(" | ".join(line) for line in lines), self._rest()]).rstrip()

    def _repr_html_(self) -> str:
        if self.frame.empty:
            return tag("p", self.empty, **_NO_MATHS).text
        numeric = map(pd.api.types.is_numeric_dtype, self.frame.dtypes)
        aligns = [f"text-align:{'right' if number else 'left'}" for number in numeric]

        def line(kind: str, cells: Iterable[Content]) -> Html:
            return tag("tr", (tag(kind, c, style=a) for c, a in zip(cells, aligns, strict=True)))

        head = tag("thead", line("th", map(str, self.frame)))
        body = tag("tbody", (line("td", starmap(_cell, row)) for row in self._rows()))
        rest = tag("p", self._rest()) if self._rest() else None
        return join(tag("table", head, body, **_NO_MATHS), rest).text


def _cell(value: object, text: str) -> Content:
    if isinstance(value, Board):
        return Html(value.picture().svg(48 / max(value.rules.layout.size)))
    return shortened(text, _LONGEST_CELL)


def shortened(text: str, length: int) -> str:
    """A user's text on one line, at most `length` characters long."""
    text = "".join(char if char.isprintable() else " " for char in text)
    return text if len(text) <= length else f"{text[: length - 1]}…"
