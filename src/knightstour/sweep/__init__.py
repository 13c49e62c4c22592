"""The engine that counts loops, by sweeping across a graph one vertex at a time. Start at reference.py."""
