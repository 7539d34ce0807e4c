"""One folder a feature, with its service, its words, its kinds of game and its Discord commands."""
