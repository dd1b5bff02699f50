"""Make and share: drawing a board, and playing one that came by link or by code."""
