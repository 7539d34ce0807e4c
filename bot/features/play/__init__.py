"""Free play, and the commands that play any game."""
