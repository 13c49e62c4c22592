"""The textbook methods, failures included."""

from knightstour.solving.classic.running import run_classic

__all__ = ["run_classic"]
