"""Puzzles with one solution: making them, grading them, and explaining them."""
