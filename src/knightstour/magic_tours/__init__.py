"""Tours whose rows have one sum and whose columns have one sum."""
