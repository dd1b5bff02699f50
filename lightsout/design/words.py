"""Wording that the tools, plots and reports share."""

from lightsout.levels import Variant


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def set_title(variant: Variant) -> str:
    return f"{variant.size}×{variant.size}, {variant.states} states"
