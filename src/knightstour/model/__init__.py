"""Boards, pieces, tours and the checker: the vocabulary that every other layer speaks."""
