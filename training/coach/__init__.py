"""What fits the coach: its weights, and the calibration of its chances."""
