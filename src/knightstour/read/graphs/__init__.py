"""A user's own graph: standard formats, edge lists and matrices."""
