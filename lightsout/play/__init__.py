"""An attempt and its history, progress and unlocks. No widgets and no I/O."""
