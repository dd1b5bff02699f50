"""The simulated players of every mode. They are a model, not yet checked against people."""

from lightsout.moves import forward_moved_names

forward_moved_names(__name__)
