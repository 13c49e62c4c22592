"""A search that branches on moves, for loops through every vertex. It suits boards that are wide but sparse."""
