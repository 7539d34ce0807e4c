"""Reminders by DM."""
