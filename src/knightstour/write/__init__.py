"""Writers of tours, boards, puzzles, graphs and certificates."""
