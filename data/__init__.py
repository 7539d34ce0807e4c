"""Every query, the schema and its migrations."""
