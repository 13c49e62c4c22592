"""Text laid along a tour, and read back."""
