"""Tours from history."""
