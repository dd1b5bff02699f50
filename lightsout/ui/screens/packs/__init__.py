"""The packs: choosing one, and choosing a level in it. They play on the classic screen."""
