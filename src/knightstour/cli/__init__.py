"""The command: a thin front over the API."""
