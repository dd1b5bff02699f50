"""Graded five-level bundles for Grav-85 and Lights Out: config → pool → solve → score → bundles."""

from lightsout.puzzlegen.adapter import Graded
from lightsout.puzzlegen.bundles import TierBundles, make_bundles, sample_pool
from lightsout.puzzlegen.config import parse_config, read_config
from lightsout.puzzlegen.settings import Config

__all__ = [
    "Config",
    "Graded",
    "TierBundles",
    "make_bundles",
    "parse_config",
    "read_config",
    "sample_pool",
]
