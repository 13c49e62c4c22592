"""Boards, read for sure or refused. `recognising.py` is the way in."""
