"""One game for a whole channel."""
