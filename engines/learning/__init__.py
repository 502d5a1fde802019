"""Learning by self-play: what all methods share, and a file for each method."""
