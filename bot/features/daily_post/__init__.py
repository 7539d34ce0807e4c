"""A server's daily post."""
