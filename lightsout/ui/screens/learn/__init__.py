"""The lessons, and the help that they give to a player in a level."""
