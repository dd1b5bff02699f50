"""Making classic levels and packs: their design sources, the generators, and retuning."""
