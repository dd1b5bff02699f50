"""Where a stage runs: in a Jupyter widget, or in a worker of the player's own browser."""
