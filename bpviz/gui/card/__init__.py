"""The formula card."""
