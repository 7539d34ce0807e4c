"""Replies in words, shared by Discord and the terminal. Markdown is kept to **bold** and `code`."""
