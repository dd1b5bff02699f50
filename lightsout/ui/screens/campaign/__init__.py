"""The campaign's screens. Only routes.py and themes.py import them, and only when needed."""
