"""A game's message in chat: its text, picture and buttons."""
