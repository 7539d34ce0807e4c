"""The games: no I/O, no clock, no Discord."""
