"""`lightsout play`: the game's server, the server of an exported zip, and the local portal."""
