"""The simulated players of every mode. They are a model, not yet checked against people."""
