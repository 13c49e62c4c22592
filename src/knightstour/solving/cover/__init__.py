"""Cover a graph with loops, and merge them into one. Where that fails, the cover shows why."""
