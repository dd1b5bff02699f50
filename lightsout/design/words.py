"""Wording that the tools, plots and reports share."""

from collections.abc import Sequence

from lightsout.formats.playlog import Record
from lightsout.rules import Rules


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def span_text(span: range) -> str:
    return str(span[0]) if len(span) == 1 else f"{span[0]}–{span[-1]}"


def is_simulated(attempts: Sequence[Record]) -> bool:
    return any(each.player.startswith("simulated") for each in attempts)


def players_text(attempts: Sequence[Record], count: int = 0) -> str:
    """Such as `8 players`, `8 simulated players` or `8 players (2 simulated)`.

    `count` is how many there were, where that is more than the names in the log.
    """
    players = {each.player: each for each in attempts}.values()
    simulated = sum(is_simulated([each]) for each in players)
    count = count or len(players)
    if 0 < simulated < len(players):
        return f"{counted(count, 'player')} ({simulated:,} simulated)"
    return counted(count, "simulated player" if simulated else "player")


def rules_text(rules: Rules) -> str:
    """Such as `7×7, 2 states, wrap-around`. Holes and goals belong to levels, and go unsaid."""
    shape = rules.shape if isinstance(rules.shape, str) else "custom"
    extras = {
        f"{shape} presses": shape != "plus",
        "wrap-around": rules.wrap,
        "locked cells": rules.locked,
        "wired": rules.wiring,
        "lit-only": rules.lit_only,
    }
    grid = f"{rules.layout.title}, {rules.states} states"
    return ", ".join([grid, *(name for name, holds in extras.items() if holds)])
