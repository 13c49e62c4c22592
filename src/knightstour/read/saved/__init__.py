"""The files that this program saves, and other programs' JSON."""
