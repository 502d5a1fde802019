"""Othello: bitboard rules, an evaluation and an exact endgame solver."""
