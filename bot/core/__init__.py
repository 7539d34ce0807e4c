"""What every game goes through, whatever its kind and whichever front end shows it."""
