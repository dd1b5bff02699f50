"""Graded five-level bundles for Grav-85 and Lights Out: config → pool → solve → score → bundles."""

from lightsout.puzzlegen.bundles import TierBundles, make_bundles, sample_pool
from lightsout.puzzlegen.config import Config, parse_config, read_config
from lightsout.puzzlegen.grading import Graded

__all__ = [
    "Config",
    "Graded",
    "TierBundles",
    "make_bundles",
    "parse_config",
    "read_config",
    "sample_pool",
]
