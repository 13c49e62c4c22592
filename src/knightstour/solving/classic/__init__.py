"""The textbook methods, failures included."""
