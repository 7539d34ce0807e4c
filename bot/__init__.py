"""The front ends (Discord, the live table and the terminal) and the service that they all call."""
