"""Boards, pieces, requests and tours: the vocabulary that every other layer speaks."""
