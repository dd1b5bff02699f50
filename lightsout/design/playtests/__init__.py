"""What play logs say about levels, and about the player model."""
