"""Rated puzzles, and the puzzle of the day."""
