"""How many boards have each par: the exact census, and sampling."""
