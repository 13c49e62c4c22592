"""Engines that find one tour."""
