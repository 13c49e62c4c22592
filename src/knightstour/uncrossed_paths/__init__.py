"""The longest path that never crosses or touches itself."""
