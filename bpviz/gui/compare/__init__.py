"""The "Compare runs" tab."""
