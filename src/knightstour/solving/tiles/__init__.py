"""Rectangles of any size from a few small tiles, with no search.

A *root* tile lies over the start square and holds a tour of its own squares. An *arm* of equal tiles
grows from each side of it: one move of the root is replaced by a detour through the next tile, one move
of that tile by a detour through the next, and so on. The root and its arms up and down form a spine,
and each tile of the spine grows arms left and right.
"""
