"""Boards, pieces, tours and the checker: the vocabulary that every other layer speaks."""

import time

LOADED_AT = time.time()  # A source file that changed after this may not be the code that is running.
