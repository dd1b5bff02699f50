"""Wording that the tools, plots and reports share."""

from lightsout.levels import Pack, Variant
from lightsout.rules import Rules


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def set_title(variant: Variant | Pack) -> str:
    return variant.title


def rules_text(rules: Rules) -> str:
    """Such as `7×7, 2 states, wrap-around`. Holes and goals belong to levels, and go unsaid."""
    shape = rules.shape if isinstance(rules.shape, str) else "custom"
    extras = {
        f"{shape} presses": shape != "plus",
        "wrap-around": rules.wrap,
        "locked cells": rules.locked,
        "wired": rules.wiring,
    }
    grid = f"{rules.width}×{rules.height}, {rules.states} states"
    return ", ".join([grid, *(name for name, holds in extras.items() if holds)])
