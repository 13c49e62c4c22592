"""The questions that are asked of the sweep and the searches. choice.py says which of those answers."""
