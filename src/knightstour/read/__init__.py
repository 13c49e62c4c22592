"""Tours and boards as people write them: decode, find the body, split cells, decide the meaning."""
