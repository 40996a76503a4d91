"""Data sets: rows, the built-in generators, the split and the scaling."""
