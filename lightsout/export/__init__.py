"""The game as a zip of static files: whole, or as a shell around a hosted one."""
