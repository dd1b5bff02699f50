"""What a designer sees before a save: the conflicts to settle, and every board that will change."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from lightsout.board import Board
from lightsout.design.building.merging import Conflict, Edit, Side
from lightsout.design.widgets.parts import before_and_after, heading, picture
from lightsout.design.words import counted
from lightsout.errors import InputError
from lightsout.ui.runtime.markup import Content, Html, action, button, tag

_PICTURED = 400  # boards; the rest are named
_LISTED = 40  # edits
_SHORT = 60  # characters of a value in the list of edits


class BoardChange(NamedTuple):
    name: str  # such as "Level 3"
    before: Board | None
    after: Board | None
    remark: str = ""


class SetChange(NamedTuple):
    title: str
    remark: str
    boards: Sequence[BoardChange]


def summary(changes: Sequence[SetChange]) -> str:
    counts = [len(each.boards) for each in changes if each.boards]
    if not counts:
        return "no board"
    return f"{counted(sum(counts), 'board')} in {counted(len(counts), 'set')}"


def changed_boards(changes: Sequence[SetChange]) -> Iterator[Content]:
    room = _PICTURED
    for title, remark, boards in changes:
        pictured, named = boards[:room], [each.name for each in boards[room:]]
        room -= len(pictured)
        yield heading(title, remark)
        yield tag("div.wb-pairs", map(_pair, pictured))
        yield tag("small", f"Not pictured: {', '.join(named)}.") if named else None


def _pair(change: BoardChange) -> Html:
    title = tag("p", tag("b", change.name), tag("small", change.remark))
    return tag("div.wb-pair", title, before_and_after(change.before, change.after))


def changes_page(changes: Sequence[SetChange], edits: Sequence[Edit], *commands: Html) -> Html:
    lines = [
        tag("p", f"{edit.label}: {_brief(edit.before)} → ", tag("b", _brief(edit.after)))
        for edit in edits[:_LISTED]
    ]
    if more := len(edits[_LISTED:]):
        lines.append(tag("p", f"and {more:,} more"))
    listing = heading("Your edits", counted(len(edits), "value")), tag("div.wb-edits", lines)
    title = f"Saving will change {summary(changes)}"
    return _page(title, commands, changed_boards(changes), listing if edits else None)


def conflicts_page(
    conflicts: Sequence[Conflict], choose: Callable[[Conflict, Side], object], *commands: Html
) -> Html:
    def side(conflict: Conflict, whose: Side, title: str, value: object) -> Html:
        does, label = action(choose, conflict, whose), f"{title}, {conflict.label}"
        return button("", does, tag("b", title), _shown(value), aria_label=label, data_once=True)

    rows = (
        tag(
            "div.wb-conflict",
            heading(each.label, f"was {_brief(each.base)}"),
            side(each, "mine", "Keep mine", each.mine),
            side(each, "theirs", "Keep the file's", each.theirs),
        )
        for each in conflicts
    )
    return _page("Which should stand?", commands, rows)


def _page(title: str, commands: Content, *parts: Content) -> Html:
    top = tag("div.wb-row", tag("h3", title), tag("span.wb-gap"), commands)
    return tag("div.wb-review", top, parts)


def _text(value: object, indent: int | None = None) -> str:
    if value is None:
        return "nothing"
    return json.dumps(value, ensure_ascii=False, indent=indent, default=str)


def _brief(value: object) -> str:
    text = _text(value)
    return text if len(text) <= _SHORT else f"{text[:_SHORT]}…"


def _shown(value: object) -> Html:
    """A board as a picture, and anything else as it is written."""
    if isinstance(value, str) and "/" in value:
        with suppress(InputError):
            return picture(
                Board.parse(value, states=1 + max(map(int, filter(str.isdigit, f"1{value}"))))
            )
    return tag("pre", _text(value, 1 if isinstance(value, dict) else None))
