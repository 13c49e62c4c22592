"""Pictures: one scene, rendered as text, SVG, PNG or GIF."""
