"""The best tour by a measure: annealing finds it, and CP-SAT may prove it."""
