"""The Python face of the PlayMesa SDK, and the sync that keeps every star."""
