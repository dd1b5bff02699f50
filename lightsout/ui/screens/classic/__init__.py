"""The classic levels: choosing one, and playing it."""
