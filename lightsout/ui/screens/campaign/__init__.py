"""The campaign's screens, which are imported only when one of them is opened."""
