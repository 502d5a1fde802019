"""Tic-tac-toe: the smallest game, and the one to read first."""
