"""A server's rankings."""
