"""The model of `play.sight`, compiled: the rules as tables, and the loops that play by them."""
