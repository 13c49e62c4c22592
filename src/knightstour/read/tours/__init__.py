"""Tours in any layout. The readers offer readings, and one score picks. `files.py` is the way in."""
