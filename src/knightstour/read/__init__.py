"""The way in: every file becomes a Source, and then a board, a graph or the readings of a tour."""
