"""Matches and tournaments: who plays whom, where the games run, and what is kept of them."""
