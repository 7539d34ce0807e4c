"""The live table: a player's current game in a browser. docs/table.md describes its protocol."""
