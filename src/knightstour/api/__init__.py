"""The public functions. They turn what users type into model objects."""
