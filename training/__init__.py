"""What fits the weights of the solvers and the coach. The bot needs none of it."""
