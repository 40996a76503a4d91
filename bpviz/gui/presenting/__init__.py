"""Giving a lecture: the clicker, the full screen, and values to predict."""
