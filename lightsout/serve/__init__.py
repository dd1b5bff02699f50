"""The Voilà launcher, and the local portal."""
