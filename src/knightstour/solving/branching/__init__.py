"""A search that branches on moves, for loops through every vertex of a wide but sparse board."""
