"""Races, duels and challenges."""
