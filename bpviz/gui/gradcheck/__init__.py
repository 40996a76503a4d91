"""The Gradient check tab."""
