"""The rules and the list of commands."""
