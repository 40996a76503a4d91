"""Opening, dropping and pasting a table, and the preview of how it is read."""
