"""Limits on boards and pieces."""

MAX_SQUARES = 9 * 10**18  # The size fits 64 bits,
MAX_TOURED_SQUARES = 2 * 10**18  # and so does the arithmetic on a tour's step numbers.
MAX_SIDES = 12
MAX_LEAP = 10**6
MAX_DIRECTIONS = 20_000
MAX_GRAPH_SQUARES = 4_200_000
MAX_GRAPH_MOVES = 120_000_000
MAX_JSON_PATH = 10**6
MAX_WITNESS_SQUARES = 10**6
