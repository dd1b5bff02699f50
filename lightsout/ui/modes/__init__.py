"""The middle layer, `table`, and what each way to play gives it. Nothing here is drawn."""
