"""What a player may see, as a picture or as text."""
