"""The search that goes a step at a time, and so can obey any mix of rules."""
