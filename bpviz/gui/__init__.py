"""The window: the only Qt code. Importing this package alone loads no Qt."""
