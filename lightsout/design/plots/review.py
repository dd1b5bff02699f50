"""Changed levels, set out for a reviewer: as Markdown, or as a page with the boards."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from lightsout.campaign import CampaignLevel
from lightsout.design.differences import Difference, Placed, SetDifferences
from lightsout.design.style import document
from lightsout.design.words import counted
from lightsout.play.sight import Weights
from lightsout.ui.runtime.markup import Content, Html, tag

FIGURES = {
    "Par": "The fewest moves that solve a board. In the campaign, the moves of the stored run.",
    "Bits": "How unlikely a simulated player is to solve a board in par. Each bit more halves "
    "that chance.",
    "Won": "The share of simulated runs that are won by sight, with no learnt method.",
}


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
    named = ". ".join(filter(None, (str(level.number), _plain(_title(sides[-1])))))
    return [f"`{level.id}`", named, level.what, *(" → ".join(dict.fromkeys(f)) for f in figures)]


def _title(side: Placed) -> str:
    return side.level.title if isinstance(side.level, CampaignLevel) else ""


def _summary(sets: Sequence[SetDifferences]) -> str:
    if not sets:
        return "No level differs."
    levels, cliffs = sum(len(s.levels) for s in sets), sum(len(s.new_cliffs) for s in sets)
    steep = counted(cliffs, "new cliff") if cliffs else "no new cliff"
    return f"{counted(levels, 'level')} changed in {counted(len(sets), 'set')}, with {steep}."


def _cliff_texts(found: SetDifferences, quote: str = "") -> Iterator[str]:
    for key, cliff in found.new_cliffs.items():
        yield f"at level {cliff.number} ({quote}{key}{quote}): {cliff}."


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
    return document(f"{kind.capitalize()}: {title}", banner, main, "plots/review.css")


def card(level: Difference, weights: Weights, remark: Content = None) -> Html:
    """A level's board before and after, each with its figures."""
    sides = {"Before": level.before, "After": level.after}
    if level.before and level.after and level.before.board == level.after.board:
        is_alike = len({(s.par, s.difficulty(weights)) for s in (level.before, level.after)}) == 1
        sides = {"The same board": level.after} if is_alike else sides
    return tag(
        "article",
        tag("h4", f"Level {level.number} ", tag("small", level.what)),
        tag("div", (_figure(label, side, weights) for label, side in sides.items() if side)),
        tag("p", remark) if remark else None,
        tag("code", level.id),
    )


def _figure(label: str, side: Placed, weights: Weights) -> Html:
    lines = filter(None, (_title(side), f"par {side.par}", side.difficulty(weights)))
    caption = tag("figcaption", tag("b", label), (tag("div", line) for line in lines))
    return tag("figure", Html(side.board.picture().svg()), caption)
