"""A step in words and formulas."""
