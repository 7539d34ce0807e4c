"""Races, duels, challenges and events."""
