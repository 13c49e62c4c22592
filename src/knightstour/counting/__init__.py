"""Engines that count, list and sample tours."""
