"""Finds the best values of a bot's numeric options by play."""
