"""Rules as smaller graphs: ends, loops, required moves and symmetry."""
