"""Project files and the bundled examples."""
