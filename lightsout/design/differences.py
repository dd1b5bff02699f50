"""How two versions of the levels differ, set out for a reviewer as Markdown or as a page.

Levels are followed by id.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from datetime import date
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple, TypeAlias

from babel.lists import format_list

from lightsout.campaign import Campaign, CampaignLevel
from lightsout.campaign.hints import stored_run
from lightsout.design.building.checks import RECENT, cliff_text
from lightsout.design.building.measures import MEASURES, figure_of, load_measures
from lightsout.design.campaign.players import hardness
from lightsout.design.style import document
from lightsout.design.words import counted
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.pack_file import read_pack
from lightsout.packs import Level, Pack
from lightsout.play.sight import Weights
from lightsout.ui.runtime.markup import Content, Html, tag

_Levels: TypeAlias = Pack | Campaign | None

FIGURES = {
    "Par": "The fewest moves that solve a board. In the campaign, the moves of the stored run.",
    "Bits": "How unlikely a simulated player is to solve a board in par. Each bit more halves "
    "that chance.",
    "Won": "The share of simulated runs that are won by sight, with no learnt method.",
}


class Placed(NamedTuple):
    """A level of any kind, where it stands. Only the campaign's have a `home` pack and a title."""

    level: Level | CampaignLevel
    number: int
    home: int = 0
    title: str = ""

    @property
    def par(self) -> int:
        """In the campaign, the moves of the stored run."""
        level = self.level
        return level.optimal if isinstance(level, Level) else stored_run(level).position.moves_used

    def win_rate(self, weights: Weights) -> float:
        if isinstance(self.level, CampaignLevel):
            return 100 * hardness(self.level, weights).won_by_sight
        return figure_of(self.level.board, "win_rate", weights)

    def difficulty(self, weights: Weights) -> str:
        board, won = self.level.board, f"{self.win_rate(weights):.0f}% won"
        if isinstance(self.level, CampaignLevel):
            return f"{self.level.difficulty}, {won}"
        own = [each for each in MEASURES.values() if each.is_own]
        figures = (f"{each.title.lower()} {each.text(each.figure(board, weights))}" for each in own)
        return ", ".join([f"{figure_of(board, 'surprisal', weights):.1f} bits", won, *figures])


class Difference(NamedTuple):
    id: str
    before: Placed | None
    after: Placed | None
    what: str  # such as "new board" or "moved from 3"

    @property
    def number(self) -> int:
        return next(side.number for side in (self.after, self.before) if side)


class SetDifferences(NamedTuple):
    title: str
    remarks: list[str]  # on the set as a whole
    levels: list[Difference]
    new_cliffs: list[tuple[int, str, str]]  # each level's number and id, and how it is one


def _placed(source: _Levels) -> dict[str, Placed]:
    if isinstance(source, Campaign):
        return {
            str(key): Placed(level, source.number_of[key], source.pack_of[key].number, level.title)
            for key, level in source.levels.items()
        }
    return {level.id: Placed(level, level.number) for level in source.levels} if source else {}


def differences(earlier: _Levels, later: _Levels) -> Iterator[Difference]:
    """The levels that differ. One that only makes way for another has not moved."""
    before, after = _placed(earlier), _placed(later)
    order = list(after)
    runs = SequenceMatcher(None, list(before), order, autojunk=False).get_matching_blocks()
    unmoved = {key for run in runs for key in order[run.b : run.b + run.size]}
    origins = {v.board: v.number for v in earlier.levels} if isinstance(earlier, Pack) else {}
    for key in after | before:
        old, new = before.get(key), after.get(key)
        if not (old and new):
            yield Difference(key, old, new, "added" if new else "removed")
            continue
        deeds = []
        if old.home != new.home:
            deeds.append(f"moved from pack {old.home} to pack {new.home}")
        elif key not in unmoved:
            deeds.append(f"moved from {old.number}")
        if old.level.board != new.level.board and new.level.board in origins:
            deeds.append(f"was level {origins[new.level.board]}")
        elif changed := _changed_fields(old.level, new.level):
            deeds.append(f"new {format_list(changed, locale='en_GB')}")
        if deeds:
            yield Difference(key, old, new, ", ".join(deeds))


def _changed_fields(old: Level | CampaignLevel, new: Level | CampaignLevel) -> list[str]:
    if isinstance(old, Level) and old.board != new.board:
        return ["board"]
    words = {"optimal": "par", "breather": "breather mark", "teach": "teaching line"}
    return [
        words.get(field.name, field.name.replace("_", " "))
        for field in fields(old)
        if field.name not in ("number", "setup")
        and getattr(old, field.name) != getattr(new, field.name)
    ]


def folder_differences(earlier: Path, later: Path, weights: Weights) -> Iterator[SetDifferences]:
    """What differs in the levels that two `levels` folders give the game."""
    load_measures(later)
    for kind in ("classic", "packs"):
        paths = [*earlier.glob(f"{kind}/[!.]*.json"), *later.glob(f"{kind}/[!.]*.json")]
        for name in sorted({path.name for path in paths}):
            old, new = (
                read_pack(path) if (path := folder / kind / name).exists() else None
                for folder in (earlier, later)
            )
            if old != new and (either := new or old):
                remarks = _remarks(old, new, ("title", "description", "rules", "thresholds"))
                yield _compared(f"{either.title} ({either.id})", remarks, old, new, weights)
    was, now = (
        read_campaign(folder) if (folder / "campaign").is_dir() else None
        for folder in (earlier, later)
    )
    remarks = _remarks(was, now, ("economy",))
    if was and now:
        old_packs, new_packs = ({pack.number: pack for pack in c.packs} for c in (was, now))
        for number in sorted(old_packs | new_packs):
            found = _remarks(old_packs.get(number), new_packs.get(number), ("title", "description"))
            remarks += [f"Pack {number}: {remark}" for remark in found]
    if (campaign := _compared("The campaign", remarks, was, now, weights)).levels or remarks:
        yield campaign


def _remarks(old: object, new: object, names: Sequence[str]) -> list[str]:
    if old is None or new is None:
        return [] if old is new else ["It is new." if old is None else "It was removed."]
    remarks = []
    for name in names:
        was, now = getattr(old, name), getattr(new, name)
        if was != now:
            detail = f" from “{was}” to “{now}”" if isinstance(was, str) else ""
            remarks.append(f"Its {name.replace('thresholds', 'star thresholds')} changed{detail}.")
    return remarks


def _compared(
    title: str, remarks: list[str], earlier: _Levels, later: _Levels, weights: Weights
) -> SetDifferences:
    """Only a level that is new, or that has a new approach, is measured for a cliff."""
    levels, new_cliffs = list(differences(earlier, later)), []
    known, changed = _approaches(earlier), {each.id for each in levels}
    for key, approach in _approaches(later).items():
        is_same = list(approach) == list(known.get(key, ())) and changed.isdisjoint(approach)
        cliff = "" if is_same else _cliff(approach, weights)
        if cliff and not (key in known and _cliff(known[key], weights)):
            new_cliffs.append((approach[key].number, key, cliff))
    return SetDifferences(title, remarks, levels, new_cliffs)


def _approaches(source: _Levels) -> dict[str, dict[str, Placed]]:
    """Each level but the breathers, after the few such levels that lead up to it."""
    climbing = [
        (key, placed)
        for key, placed in _placed(source).items()
        if not (isinstance(placed.level, Level) and placed.level.breather)
    ]
    return {key: dict(climbing[max(0, n - RECENT) : n + 1]) for n, (key, _) in enumerate(climbing)}


def _cliff(approach: Mapping[str, Placed], weights: Weights) -> str:
    levels = list(approach.values())
    boards = (each.level.board for each in levels if isinstance(each.level, Level))
    bits = [figure_of(board, "surprisal", weights) for board in boards]
    return cliff_text([each.win_rate(weights) for each in levels], bits)


def diff_markdown(title: str, sets: Sequence[SetDifferences], weights: Weights) -> str:
    lines = [f"# {_plain(title)}", "", _summary(sets)]
    for each in sets:
        lines += ["", f"## {_plain(each.title)}"]
        if each.remarks:
            lines += ["", _plain(" ".join(each.remarks))]
        if each.levels:
            lines += ["", "| Id | Level | Change | Par | Difficulty |", "|---|---|---|---|---|"]
            lines += [f"| {' | '.join(_row(level, weights))} |" for level in each.levels]
        if each.new_cliffs:
            lines += ["", *(f"- **New cliff** {text}" for text in _cliff_texts(each, "`"))]
    if any(each.levels for each in sets):
        lines += ["", " ".join(f"*{term}:* {text}" for term, text in FIGURES.items())]
    return "\n".join(lines)


def _plain(text: str) -> str:
    """A designer's text, with nothing in it that Markdown would act on."""
    return re.sub(r"[][\\`*_<>|~&$#]", r"\\\g<0>", " ".join(text.split()))


def _row(level: Difference, weights: Weights) -> list[str]:
    sides = [side for side in (level.before, level.after) if side]
    figures = [str(side.par) for side in sides], [side.difficulty(weights) for side in sides]
    named = ". ".join(filter(None, (str(level.number), _plain(sides[-1].title))))
    return [f"`{level.id}`", named, level.what, *(" → ".join(dict.fromkeys(f)) for f in figures)]


def _summary(sets: Sequence[SetDifferences]) -> str:
    if not sets:
        return "No level differs."
    levels, cliffs = sum(len(s.levels) for s in sets), sum(len(s.new_cliffs) for s in sets)
    steep = counted(cliffs, "new cliff") if cliffs else "no new cliff"
    return f"{counted(levels, 'level')} changed in {counted(len(sets), 'set')}, with {steep}."


def _cliff_texts(found: SetDifferences, quote: str = "") -> Iterator[str]:
    for number, key, cliff in found.new_cliffs:
        yield f"at level {number} ({quote}{key}{quote}): {cliff}."


def diff_html(title: str, sets: Sequence[SetDifferences], weights: Weights) -> str:
    sections = (
        tag(
            "section",
            tag("h2", each.title),
            tag("p", " ".join(each.remarks)) if each.remarks else None,
            (tag("p.caution", tag("b", "New cliff "), text) for text in _cliff_texts(each)),
            tag("div.cards", (card(level, weights) for level in each.levels)),
        )
        for each in sets
    )
    return page("review", title, (tag("p.lead.summary", _summary(sets)), sections), FIGURES)


def page(kind: str, title: str, sections: Content, terms: Mapping[str, str]) -> str:
    """A whole document, which ends by explaining `terms`."""
    banner = f"Lights Out {kind}, {date.today()}", title
    glossary = tag("dl", ((tag("dt", term), tag("dd", text)) for term, text in terms.items()))
    main = sections, tag("section", tag("h2", "How to read this"), glossary)
    return document(f"{kind.capitalize()}: {title}", banner, main, "review.css")


def card(level: Difference, weights: Weights, remark: Content = None) -> Html:
    """A level's board before and after, each with its figures."""
    old, new = level.before, level.after
    sides = {"Before": old, "After": new}
    looks = [(side.level.board, side.par, side.difficulty(weights)) for side in (old, new) if side]
    if old and new and looks[0] == looks[1]:
        sides = {"The same board": new}
    return tag(
        "article",
        tag("h4", f"Level {level.number} ", tag("small", level.what)),
        tag("div", (_figure(label, side, weights) for label, side in sides.items() if side)),
        tag("p", remark) if remark else None,
        tag("code", level.id),
    )


def _figure(label: str, side: Placed, weights: Weights) -> Html:
    lines = filter(None, (side.title, f"par {side.par}", side.difficulty(weights)))
    caption = tag("figcaption", tag("b", label), (tag("div", line) for line in lines))
    return tag("figure", Html(side.level.board.picture().svg()), caption)
