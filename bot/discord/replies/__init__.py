"""Getting a message to Discord, within its deadlines and limits."""
