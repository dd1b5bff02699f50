"""The review of a win: its moves one by one, and a shortest solution."""
