"""Lessons in the window: the caption, and the editor."""
