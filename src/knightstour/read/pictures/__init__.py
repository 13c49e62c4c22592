"""Pictures, as boards and as tones."""
