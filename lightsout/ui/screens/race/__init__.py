"""Races: choosing one, and running it."""
