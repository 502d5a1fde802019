"""Checkers: English draughts, with endgame databases."""
