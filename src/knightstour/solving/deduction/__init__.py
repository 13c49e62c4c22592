"""The clue engine: a grid of what is still possible, rules that narrow it, and searches on top."""
