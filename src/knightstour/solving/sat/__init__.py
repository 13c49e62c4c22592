"""The exhaustive fallback: tours as formulas for the CaDiCaL solver."""
