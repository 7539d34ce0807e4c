"""Lessons for newcomers."""
