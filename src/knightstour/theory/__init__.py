"""Reasons why a tour cannot exist, their checker, and bounds on how many there are."""
