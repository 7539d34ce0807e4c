"""/table: links to the live table, and the sessions that they open. bot/table/ serves the table itself."""
