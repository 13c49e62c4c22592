"""From text to a table of cells, for tours, boards and verse alike."""
