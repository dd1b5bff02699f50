"""What a designer sees before a save: the conflicts to settle, and every board that will change."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from lightsout.board import Board
from lightsout.design.building.merging import Conflict, Edit, Side, edits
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


def changes_page(changes: Sequence[SetChange], made: Sequence[Edit], *commands: Html) -> Html:
    listing = heading("Your edits", counted(len(made), "value")), _listed(made)
    title = f"Saving will change {summary(changes)}"
    return _page(title, commands, changed_boards(changes), listing if made else None)


def _listed(made: Sequence[Edit]) -> Html:
    lines = [
        tag("p", f"{edit.label}: {_brief(edit.before)} → ", tag("b", _brief(edit.after)))
        for edit in made[:_LISTED]
    ]
    if more := len(made[_LISTED:]):
        lines.append(tag("p", f"and {more:,} more"))
    return tag("div.wb-edits", lines)


def conflicts_page(
    conflicts: Sequence[Conflict], choose: Callable[[Conflict, Side], object], *commands: Html
) -> Html:
    def side(conflict: Conflict, whose: Side, title: str, value: object) -> Html:
        does, label = action(choose, conflict, whose), f"{title}, {conflict.label}"
        if isinstance(conflict.base, dict) and isinstance(value, dict):
            shown = _listed(list(edits(conflict.base, value, ())))
        else:
            shown = _shown(value)
        return button("", does, tag("b", title), shown, aria_label=label, data_once=True)

    rows = (
        tag(
            "div.wb-conflict",
            heading(each.label, "" if isinstance(each.base, dict) else f"was {_brief(each.base)}"),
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
    """A board as a picture, a campaign's grid row under row, and anything else as it is written."""
    if isinstance(value, list) and value and all(isinstance(row, str) for row in value):
        return tag("pre", "\n".join(value))
    if isinstance(value, str) and "/" in value:
        with suppress(InputError):
            return picture(
                Board.parse(value, states=1 + max(map(int, filter(str.isdigit, f"1{value}"))))
            )
    return tag("pre", _text(value, 1 if isinstance(value, dict) else None))
