"""The open project: where the run stands, its edits and undo."""
