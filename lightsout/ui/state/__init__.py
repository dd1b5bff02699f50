"""What outlives a screen: the session, and the boards and races that are under way."""
