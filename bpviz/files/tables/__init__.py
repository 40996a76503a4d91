"""Reading a table: from bytes to rows of cells, from rows to columns, and from columns to a project."""
