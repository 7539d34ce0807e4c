"""Looking back at a finished game: reviews, second tries and replays."""
