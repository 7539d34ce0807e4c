"""The front ends, Discord and the terminal, and the service that both call."""
