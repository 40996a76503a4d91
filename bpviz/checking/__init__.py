"""Checks someone's own backpropagation, and names the mistake. The faulty variants live here, not in `nn`."""
