"""The former name of `lightsout.packs`, until its last importers have moved."""

from lightsout.packs import (  # noqa: F401
    LEVELS_PER_SET,
    LEVELS_PER_TIER,
    MAX_DESCRIPTION,
    MAX_PACK_LEVELS,
    MAX_PACK_SIDE,
    MAX_TITLE,
    PACK_ID,
    SIZES,
    TIERS,
    VARIANTS,
    Level,
    Pack,
    Tier,
    Variant,
    split_level_id,
)

LevelSet = Pack
