"""Practice: endless fresh boards, chosen by the player or by their rating."""
