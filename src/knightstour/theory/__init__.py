"""Reasons why a tour cannot exist, and bounds on how many there are."""
