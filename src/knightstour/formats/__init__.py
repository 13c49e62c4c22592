"""Readers and writers of boards and tours."""
