"""`lightsout play`."""


def play() -> None:
    """Serve the game."""
