"""The mathematics, in NumPy alone. Start at backprop.py."""
